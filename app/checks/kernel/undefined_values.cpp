#include "app/checks/launch_check.h"
#include "app/checks/wording.h"
#include "app/ptx/checks/checks.h"

namespace gridlens {
namespace {

Finding unwrittenFinding(const ptx::Sighting& read, const Trace& trace) {
  const NamedElement place = elementAt(trace, read.allocation, read.offset, read.elementBytes);
  Finding finding{
      FindingCode::uninitialized, "{0} is read before anything has written it"_t(place.array),
      "The first is {0}: at {1} it {2} {3}."_t(threadName(trace, read.thread), trace.kernel->lineText(read.site),
                                               verbOf(read.kind), place.element),
      read.allocation == ptx::kSharedMemory
          ? "Shared memory starts with whatever was there. Give each element a value, also those beyond the data, and then __syncthreads()."_t
          : "cudaMalloc does not clear memory. Fill it with cudaMemcpy or cudaMemset before the launch."_t};
  pointAt(finding, trace, read.thread, {read.site});
  return finding;
}

void findUndefined(const Trace& trace, const CoverageCounts& /*output*/, LaunchCheck::Findings& findings) {
  const ptx::Checks& checks = *trace.kernel->observed->checks;
  for (const std::optional<ptx::Sighting>& read : {checks.unwritten.inShared, checks.unwritten.inGlobal}) {
    // A read that races with the first write is no second mistake.
    const auto isForIt = [&](const ptx::Race& race) {
      return race.kind == ptx::Race::unordered && elementAt(trace, race.allocation, race.offset, 1).array ==
                                                      elementAt(trace, read->allocation, read->offset, 1).array;
    };
    if (read && std::ranges::none_of(checks.races, isForIt)) findings.push_back(unwrittenFinding(*read, trace));
  }
}

}  // namespace

LaunchCheck launch_checks::undefinedValues() { return {findUndefined}; }

}  // namespace gridlens
