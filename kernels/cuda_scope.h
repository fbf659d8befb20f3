#pragma once

// For .cu files only.

#include "kernels/lesson_kernel.h"

namespace gridlens {

constexpr int kLargestBlock = 1024;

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

inline dim3 native(Dim3 size) { return {size.x, size.y, size.z}; }

}  // namespace gridlens
