#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/engine/cuda_driver.h"
#include "kernels/expressions.h"

namespace gridlens {

// Code that the driver has loaded for the GPU. Every failure is an EngineFailure.
class CudaModule {
 public:
  static CudaModule fromPtx(const std::string& ptx);
  // Several files of PTX, of which one may define what another declares.
  static CudaModule linked(std::vector<std::string> files);
  // What nvcc has made of kernels/NAME.cu.
  static CudaModule builtIn(std::string_view name);

  CUfunction kernel(const char* name) const;
  // A __device__ or __constant__ variable, in device memory. Empty if there is none.
  std::span<std::uint8_t> variable(const std::string& name) const;

 private:
  explicit CudaModule(CUmodule loaded);

  std::shared_ptr<CUmod_st> module_;
};

void allowSharedMemory(CUfunction kernel, int bytes);

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes = 0;
};

// On the calling thread's stream. The values must have the very types of the kernel's parameters.
template <class... Values>
void queueKernel(CUfunction kernel, const LaunchShape& shape, Values... values) {
  void* parameters[]{static_cast<void*>(&values)...};
  GRIDLENS_CUDA(cuLaunchKernel, kernel, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y,
                shape.block.z, shape.sharedBytes, CU_STREAM_PER_THREAD, parameters, nullptr);
}

}  // namespace gridlens
