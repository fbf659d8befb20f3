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
  const std::string gpu = applyOptions({}, invocation.sceneOptions).gpu;
  Variables variables = standInVariables(invocation.stop);
  if (!gpu.empty()) variables[kGpuVariable] = gpu;
  becomeCommand(words, variables);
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
          {"gpu"},
          PassesOn::command};
}

}  // namespace gridlens
