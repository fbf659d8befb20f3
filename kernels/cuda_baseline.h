#pragma once

#include <cuda_runtime_api.h>

#include "kernels/lesson_kernel.h"

namespace gridlens {

// Queues the right kernel with nothing recorded, for the benchmark to compare with.
cudaError_t launchBaseline(Dim3 grid, Dim3 block, const KernelArguments& arguments);

}  // namespace gridlens
