#include "app/base/text.h"
#include "app/checks/launch_check.h"
#include "app/checks/wording.h"

namespace gridlens {
namespace {

void findMissingOptIn(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const KernelLaunch& launch = *trace.kernel;
  // A program's launch without it is refused.
  if (trace.scene.isProgram() || trace.sharedBytes == 0 || launch.needs().sharedBytes <= kSharedBytesWithoutOptIn)
    return;
  Finding finding{
      .code = FindingCode::needsOptIn,
      .what = "A block's {0} bytes of shared memory need an opt-in"_t(grouped(launch.needs().sharedBytes)),
      .why =
          "Over 48 KiB, the launch fails unless the host first calls cudaFuncSetAttribute({0}, cudaFuncAttributeMaxDynamicSharedMemorySize, {1})."_t(
              launch.signature->name, trace.sharedBytes)};
  pointAt(finding, trace, 0, {{static_cast<std::uint32_t>(launch.signature->place.line)}});
  findings.push_back(finding);
}

}  // namespace

LaunchCheck launch_checks::needsOptIn() { return {findMissingOptIn}; }

}  // namespace gridlens
