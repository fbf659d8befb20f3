#include <fmt/format.h>

#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"

namespace gridlens {
namespace {

void findGpuDifference(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const std::vector<GpuDifference>& all = trace.kernel->gpuDifferences;
  if (all.empty()) return;
  Count elements = 0;
  std::vector<std::string> names;
  for (const GpuDifference& each : all) {
    elements += each.elements;
    names.push_back(trace.buffers[each.buffer].name);
  }
  const GpuDifference& first = all.front();
  Finding finding{
      FindingCode::gpuDiffers,
      "{0} {0|element|elements} of {1} {0|differs|differ} between the GPU and the CPU"_t(grouped(elements),
                                                                                         join(names, ", ")),
      "The first is {0}[{1}]: {2} on the GPU, and {3} on the CPU."_t(
          names.front(), first.first, fmt::to_string(first.onGpu), fmt::to_string(first.onCpu)),
      "These may differ: approximate instructions and the math functions built on them, a multiplication and an addition that the GPU fuses, races, the order of atomics, and whatever CUDA leaves undefined."_t
          .then("--tolerance sets how far."_t)};
  if (first.buffer == trace.shown.buffer) finding.firstPixel = trace.shape().pixelOf(first.first);
  const std::map<Projection, ptx::Coverage>& coverage = trace.kernel->observed->coverage;
  const auto writes = coverage.find({first.buffer});
  if (writes != coverage.end() && writes->second.firstStore())
    placeAt(finding, trace, {writes->second.firstStore()->site});
  findings.push_back(finding);
}

}  // namespace

LaunchCheck launch_checks::gpuDiffers() { return {.find = findGpuDifference, .alwaysRuns = true}; }

}  // namespace gridlens
