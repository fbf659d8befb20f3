#pragma once

#include "app/model/cost/gpu_model.h"
#include "app/runtime/blas.h"

namespace gridlens {

// Without the launch's own: its operations or its bytes at the GPU's peak, whichever takes longer.
double blasMilliseconds(const runtime::Blas& call, double bytes, const GpuModel& gpu);

}  // namespace gridlens
