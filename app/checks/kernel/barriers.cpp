#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

Finding barrierFinding(const ptx::BarrierDivergence::Parting& parting, const Trace& trace) {
  const Phrase one = threadName(trace, parting.thread);
  const Phrase other = threadName(trace, parting.otherThread);
  const Phrase line = trace.kernel->lineText(parting.site);
  Finding finding{
      FindingCode::barrierDivergence, "Threads of a block wait at different barriers"_t,
      "While {0} waits at {1}, {2} waits at {3}."_t(one, line, other, trace.kernel->lineText(parting.otherSite)),
      "All threads of a block must reach the same __syncthreads(). Move it out of the branch."_t};
  if (parting.otherSite.line == 0) {
    finding.severity = Severity::warning;
    finding.what = "Some threads of a block never reach a barrier"_t;
    finding.where = "While {0} waits at {1}, {2} has left the kernel."_t(one, line, other);
    finding.why = "Let every thread come to __syncthreads(), and guard only its reads and writes."_t;
  }
  pointAt(finding, trace, parting.otherThread, {parting.site, parting.otherSite});
  return finding;
}

void findPartings(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const ptx::BarrierDivergence& found = trace.kernel->observed->checks->barriers;
  if (const auto& parting = found.elsewhere ? found.elsewhere : found.gone)
    findings.push_back(barrierFinding(*parting, trace));
}

}  // namespace

LaunchCheck launch_checks::barriers() { return {findPartings}; }

}  // namespace gridlens
