#pragma once

#include "app/base/task.h"
#include "app/ptx/events.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// Runs the launch on all cores, and leaves its results in the setup's device. Throws Cancelled.
Task<Result> runOnCpu(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, std::stop_token stop);

}  // namespace gridlens::ptx
