#pragma once

// The time of a launch on a GPU, from the counts of its run on the CPU. docs/cost.md describes the model.

#include "app/model/cost/demand.h"
#include "app/model/cost/launch_cost.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// Both are for a launch that has a GPU, and has run to its end.
LaunchCost estimateCost(const KernelLaunch& launch);
// How many times as fast the mended kernel would be, in a launch that is long enough to time.
double gainOf(const KernelLaunch& launch, const Mending& mending);

}  // namespace gridlens
