#pragma once

// The time of a launch on a GPU, from the counts of its run on the CPU. docs/cost.md describes the model.

#include "app/model/cost/demand.h"
#include "app/model/cost/launch_cost.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// For a launch that has a GPU, and has run to its end.
LaunchCost estimateCost(const KernelLaunch& launch);

// Whether the launch's own time hides that of its kernel. Gains are then those of a long launch of the same blocks.
bool isTooSmallToJudge(const LaunchCost& cost);
// How many times as fast a launch that has its cost would be with each of these.
std::vector<double> gainsOf(const KernelLaunch& launch, const std::vector<Mending>& mendings);

}  // namespace gridlens
