#pragma once

#include "app/ptx/launch.h"

namespace gridlens::ptx {

// As runOnCpu, on the first GPU. Also throws EngineFailure, which says why there is no GPU or why it cannot run this.
// The driver compiles a kernel on its first launch; other grids, blocks, sizes and arguments reuse that.
Outcome runOnGpu(const Module& module, Launch launch);

}  // namespace gridlens::ptx
