#include "app/model/findings.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/model/kernel/checks.h"
#include "app/model/kernel/launch.h"

namespace gridlens {
namespace {

// A histogram rightly leaves its empty bins alone, and an update in place the other members of each struct.
bool leavesRestOnPurpose(const Trace& trace, const CoverageCounts& output) {
  if (!trace.kernel) return false;
  const Signature& kernel = *trace.kernel->signature;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const PointerUse& use = kernel.parameters[i].use;
    if (trace.kernel->binding.parameters[i].buffer != trace.output) continue;
    if (use.byData && (use.loaded || kernel.usesAtomics)) return true;
    if (use.loaded && kernel.parameters[i].type.components.size() > 1 && output.partly.count == output.total)
      return true;
  }
  return false;
}

// Missed elements are told first. Where threads share a place, as without blockIdx, that alone would read as a short
// grid.
void sayThatThreadsCollide(const Trace& trace, const CoverageCounts& output, std::vector<Finding>& findings) {
  const auto missed = std::ranges::find(findings, FindingCode::missed, &Finding::code);
  const auto duplicate = std::ranges::find(findings, FindingCode::duplicate, &Finding::code);
  if (missed == findings.end() || duplicate == findings.end() || (!trace.kernel && duplicate->blames != Part::coords) ||
      trace.scene.kernel.allowed.contains(FindingCode::duplicate)) {
    return;
  }
  missed->what = (trace.hasPixels() ? "Threads collide on {0} {0|pixel|pixels}, and {1}"_t
                                    : "Threads collide on {0} {0|element|elements}, and {1}"_t)(
      grouped(output.duplicate.count), missed->what);
}

}  // namespace

std::vector<Finding> findingsOf(const Trace& trace, const CoverageCounts& output) {
  if (const std::optional<Refusal>& refusal = trace.refusal) {
    return {
        {FindingCode::launchRefused, "CUDA refuses this launch"_t,
         trace.hasPixels() ? "No thread runs, so every pixel is missed."_t : "No thread runs, so nothing is written."_t,
         refusal->why, refusal->blamesBlock ? Part::block : Part::grid}};
  }
  std::vector<Finding> findings;
  // What a stopped launch has left out says nothing about its indices.
  bool stopped = false;
  for (const ptx::Fault& fault : trace.kernel ? trace.kernel->result.faults : std::vector<ptx::Fault>()) {
    findings.push_back(explainFault(fault, trace));
    stopped |= fault.kind <= ptx::FaultKind::deadlock;
  }
  const KernelChoice& chosen = trace.scene.kernel;
  const std::pair<FindingCode, bool> checks[]{
      {FindingCode::outOfBounds, trace.tally.outOfBounds.count > 0},
      {FindingCode::missed,
       output.missed.count > 0 && !stopped && chosen.checksAll && !leavesRestOnPurpose(trace, output)},
      {FindingCode::duplicate, output.duplicate.count > 0 && chosen.checksAll && !writersTakeTurns(trace)},
      {FindingCode::stray, trace.tally.stray.count > 0},
      {FindingCode::misplaced, trace.tally.misplaced.count > 0}};
  for (const auto& [code, found] : checks) {
    if (found) findings.push_back((trace.kernel ? explainKernel : explainLesson)(code, trace, output));
  }
  sayThatThreadsCollide(trace, output, findings);
  if (trace.kernel) addCheckFindings(trace, findings);
  if (trace.kernel) std::ranges::move(argumentFindings(trace), std::back_inserter(findings));
  siftFindings(findings, chosen);
  return findings;
}

void siftFindings(std::vector<Finding>& findings, const KernelChoice& chosen) {
  std::erase_if(findings, [&](const Finding& finding) { return chosen.allowed.contains(finding.code); });
  // A wrong index that has two threads write one element is the cause of their race, and comes first.
  const bool indexIsToBlame = std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.code == FindingCode::duplicate && !finding.why.empty(); });
  std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
    return std::tuple(finding.severity, indexIsToBlame && finding.code == FindingCode::race, finding.code);
  });
}

}  // namespace gridlens
