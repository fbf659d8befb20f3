#pragma once

#include "app/base/task.h"
#include "app/ptx/events.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// Where blocks wait for each other, as many run at once as fill this many SMs: those of an H100.
constexpr std::int64_t kMostMultiprocessors = 132;

// Runs the launch on all cores, and leaves its results in the setup's device. Throws Cancelled.
Task<Result> runOnCpu(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, std::stop_token stop);

}  // namespace gridlens::ptx
