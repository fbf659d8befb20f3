#pragma once

#include "app/ptx/events.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// As runOnCpu, on the first GPU. Also throws EngineFailure, which says why there is no GPU or why it cannot run this.
// The driver compiles a kernel on its first launch; other grids, blocks, sizes and arguments reuse that.
Task<Result> runOnGpu(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, std::stop_token stop);

}  // namespace gridlens::ptx
