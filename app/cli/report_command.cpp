#include "app/cli/command.h"
#include "app/cli/lens_report.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/report.h"
#include "app/cli/sweep_report.h"
#include "app/sources/engines.h"

namespace gridlens {
namespace {

ExitStatus runReport(Invocation& invocation) {
  const Scene scene = invocation.scene();
  const LensReport lenses(invocation);
  Engines engines;
  if (invocation.has("sweep")) return reportSweep(invocation, scene, engines.launcher(invocation.stop));
  const Report report = finish(makeReport(scene, engines.launcher(invocation.stop), invocation.stop), invocation);
  if (invocation.has("json")) {
    noteFallback(invocation, report.trace);
    print(lenses.addedTo(reportJson(report, *invocation.language), report, *invocation.language));
  } else {
    print(reportText(report, *invocation.language) + lenses.text(report, *invocation.language));
  }
  return report.analysis.clean() ? ExitStatus::clean : ExitStatus::fault;
}

}  // namespace

Command reportCommand() {
  return {"report", "Launch, and print the verdict with its findings", true,
          withLensFlags({{"json", "", "Print JSON"},
                         {"lens", "LIST", "Add any of warps,sectors,occupancy,schedule,measure"},
                         {"sweep", "WxH", "Also try every size up to this one, and name the first that breaks"}}),
          runReport};
}

}  // namespace gridlens
