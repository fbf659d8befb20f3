#include "app/checks/findings.h"

#include <algorithm>

#include "app/base/text.h"
#include "app/checks/launch_check.h"

namespace gridlens {

LaunchCheck launch_checks::none() { return {}; }

const std::vector<LaunchCheck>& launchChecks() {
#define GRIDLENS_MAKE(code, name, severity, check, ...) launch_checks::check(),
  static const std::vector<LaunchCheck> checks{GRIDLENS_CHECKS(GRIDLENS_MAKE)};
#undef GRIDLENS_MAKE
  return checks;
}

void sayThatThreadsCollide(const Trace& trace, const CoverageCounts& output, Finding& missed) {
  missed.what = (trace.hasPixels() ? "Threads collide on {0} {0|pixel|pixels}, and {1}"_t
                                   : "Threads collide on {0} {0|element|elements}, and {1}"_t)(
      grouped(output.duplicate.count), missed.what);
}

std::vector<Finding> findingsOf(const Trace& trace, const CoverageCounts& output) {
  if (const std::optional<Refusal>& refusal = trace.refusal) {
    return {
        {FindingCode::launchRefused, "CUDA refuses this launch"_t,
         trace.hasPixels() ? "No thread runs, so every pixel is missed."_t : "No thread runs, so nothing is written."_t,
         refusal->why, refusal->blamesBlock ? Part::block : Part::grid}};
  }
  std::vector<Finding> findings = trace.kernel ? std::vector<Finding>() : lessonFindings(trace, output);
  for (const LaunchCheck& check : launchChecks()) {
    if (trace.kernel && check.find && (check.alwaysRuns || trace.scene.checks.all)) check.find(trace, output, findings);
  }
  siftFindings(findings, trace.scene.checks);
  const auto missed = std::ranges::find(findings, FindingCode::missed, &Finding::code);
  const auto duplicate = std::ranges::find(findings, FindingCode::duplicate, &Finding::code);
  if (missed != findings.end() && duplicate != findings.end() && (trace.kernel || duplicate->blames == Part::coords)) {
    sayThatThreadsCollide(trace, output, *missed);
  }
  return findings;
}

}  // namespace gridlens
