#include "app/engine/kernel/toolkit.h"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include "app/base/files.h"
#include "app/base/process.h"
#include "app/base/text.h"
#include "app/engine/kernel/nvcc.h"

namespace gridlens {
namespace {

constexpr std::chrono::seconds kAnswerLimit{120};

std::set<int> targetsOf(const Path& nvcc, const std::stop_token& stop) {
  static std::mutex mutex;
  static std::map<Path, std::set<int>> known;
  const std::scoped_lock lock(mutex);
  std::set<int>& targets = known[nvcc];
  if (!targets.empty() || nvcc.empty()) return targets;
  const std::string list = runProcess(nvcc, {"--list-gpu-arch"}, WorkFolder(), kAnswerLimit, stop).output;
  for (const std::string_view line : split(list, '\n')) {
    const std::optional<Count> number = parseInteger(replaceAll(trim(line), "compute_", ""));
    if (number) targets.insert(static_cast<int>(*number));
  }
  return targets;
}

std::string capabilityText(int number) { return fmt::format("{}.{}", number / 10, number % 10); }

// The 12 of "Used 12 registers".
Count numberBefore(std::string_view line, std::string_view unit) {
  if (line.find(unit) == std::string_view::npos) return 0;
  return parseInteger(split(line.substr(0, line.find(unit)), ' ').back()).value_or(0);
}

PtxasVerdict readVerdict(const std::string& output) {
  PtxasVerdict verdict;
  std::string kernel;
  for (const std::string_view line : split(output, '\n')) {
    // "ptxas info    : what" or "ptxas kernel.ptx, line 7; error   : what"
    const std::string_view label = trim(line.substr(0, line.find(':')));
    const std::string_view what = trim(line.substr(std::min(line.find(':'), line.size() - 1) + 1));
    if (label.ends_with("error") || what.starts_with("Unresolved extern") || what.starts_with("Parsing error")) {
      verdict.errors.push_back({static_cast<int>(numberBefore(label, ";")), std::string(what)});
    } else if (what.starts_with("Compiling entry function '")) {
      kernel = split(what, '\'')[1];
    } else if (what.starts_with("Used ")) {
      verdict.kernels.try_emplace(kernel, numberBefore(what, " registers"), numberBefore(what, " bytes smem"));
    }
  }
  return verdict;
}

PtxasVerdict leftOut(const Phrase& why) {
  return {
      .note = why.then(
          "Registers were not counted, and nvcc's limits on static shared and constant memory were not checked."_t)};
}

}  // namespace

CompilerTarget targetFor(const Path& nvcc, int capability, const std::stop_token& stop) {
  const std::set<int> targets = targetsOf(nvcc, stop);
  if (targets.empty() || targets.contains(capability)) return {capability};
  const auto newer = targets.upper_bound(capability);
  const int nearest = newer == targets.begin() ? *newer : *std::prev(newer);
  return {nearest, "This nvcc cannot compile for compute capability {0}, so the code is that for {1}."_t(
                       capabilityText(capability), capabilityText(nearest))};
}

PtxasVerdict askPtxas(const std::string& ptx, const std::string& target, const std::stop_token& stop) {
  const Path nvcc = findNvcc();
  const Path ptxas = nvcc.empty() ? programOnPath("ptxas") : programIn(nvcc.parent_path(), "ptxas");
  if (ptxas.empty()) return leftOut("There is no ptxas."_t);
  const WorkFolder folder;
  writeFile(folder.path() / "kernel.ptx", ptx);
  const ProcessResult result = runProcess(ptxas, {"-v", "-w", "-arch=" + target, "kernel.ptx", "-o", "kernel.cubin"},
                                          folder, kAnswerLimit, stop);
  PtxasVerdict verdict = readVerdict(result.output);
  if (result.succeeded || !verdict.errors.empty()) return verdict;
  return leftOut("ptxas could not judge the file ({0})."_t(excerpt(split(result.output, '\n').front(), 200)));
}

}  // namespace gridlens
