#pragma once

#include "app/model/cost/gpu_model.h"

namespace gridlens {

// Runs the micro-benchmarks on the first GPU, which takes some seconds. Throws EngineFailure.
GpuModel measureGpu();

}  // namespace gridlens
