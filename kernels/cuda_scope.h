#pragma once

// For .cu files only.

#include "kernels/lesson_kernel.h"

// One that the host finds by its plain name, and that runs in blocks of any size.
#define GRIDLENS_KERNEL extern "C" __global__ void __launch_bounds__(1024)

namespace gridlens {

template <bool isVolume = false>
__device__ ThreadScope<> thisThread(const KernelArguments& arguments) {
  return {{gridDim.x, gridDim.y, gridDim.z},
          {blockDim.x, blockDim.y, blockDim.z},
          {blockIdx.x, blockIdx.y, blockIdx.z},
          {threadIdx.x, threadIdx.y, threadIdx.z},
          arguments.width,
          arguments.height,
          arguments.pitch,
          isVolume ? arguments.depth : 1};
}

}  // namespace gridlens
