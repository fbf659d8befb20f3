#include "app/base/text.h"
#include "app/checks/kernel_causes.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"

namespace gridlens {
namespace {

Finding outsideFinding(const Trace& trace) {
  constexpr Count kWild = Count{1} << 38;
  const auto [id, access, site] = *trace.kernel->observed->bounds.first();
  Finding finding{FindingCode::outOfBounds,
                  "{0} {0|thread reaches|threads reach} outside a buffer"_t(grouped(trace.tally.outOfBounds.count))};
  pointAt(finding, trace, id, {site});
  const Phrase thread = threadName(trace, id);
  const Phrase line = trace.kernel->lineText(site);
  if (access.offset > kWild || access.offset < -kWild) {
    finding.where =
        "The first is {0}: at {1} it {2} an address that is in no buffer."_t(thread, line, verbOf(access.kind));
    return finding;
  }
  const Buffer& buffer = trace.buffers[access.buffer];
  finding.where = "The first is {0}: at {1} it {2} {3}, but {4} has {5} {5|element|elements}."_t(
      thread, line, verbOf(access.kind), elementText(buffer, access), buffer.name, buffer.count());
  const Cause cause = whyOutside(trace, id, access);
  finding.why = cause.why;
  finding.blames = cause.blames;
  return finding;
}

void findOutside(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  if (trace.tally.outOfBounds.count > 0) findings.push_back(outsideFinding(trace));
}

}  // namespace

LaunchCheck launch_checks::bounds() { return {.find = findOutside, .alwaysRuns = true}; }

}  // namespace gridlens
