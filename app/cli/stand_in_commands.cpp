#include "app/cli/command.h"
#include "app/program/build.h"

namespace gridlens {
namespace {

ExitStatus runAsNvcc(Invocation& invocation) {
  const NvccOutcome outcome = standInForNvcc(invocation.passedOn, invocation.stop);
  std::fwrite(outcome.messages.data(), 1, outcome.messages.size(), stderr);
  if (!outcome.command.empty()) becomeCommand(outcome.command, outcome.variables);
  return ExitStatus::clean;
}

ExitStatus runInEnvironment(Invocation& invocation) {
  std::vector<std::string> words = invocation.passedOn;
  if (!words.empty() && words.front() == "--") words.erase(words.begin());
  if (words.empty() || words.front().starts_with('-')) throw BadInput("Name a command, as in: gridlens env make"_t);
  becomeCommand(words, standInVariables(invocation.stop));
}

}  // namespace

Command nvccCommand() {
  return {"nvcc",           "Stand in for nvcc; what it builds runs with no GPU", false, {}, runAsNvcc, {}, {},
          PassesOn::unknown};
}

Command envCommand() {
  return {"env",
          "Run make, cmake or a shell with gridlens as the CUDA toolkit: env COMMAND...",
          false,
          {},
          runInEnvironment,
          {},
          {},
          PassesOn::command};
}

}  // namespace gridlens
