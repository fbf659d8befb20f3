#pragma once

// The calls of the runtime that a kernel may make. app/program/device_runtime.cpp and the engine have their code.

#include "../cuda_runtime_api.h"

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

#ifdef __CUDACC_RDC__
extern "C" {
__device__ void* cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t __cudaCDP2LaunchDeviceV2(void* parameters, cudaStream_t);

// What <<<>>> turns into. It fills the ChildHead of app/ptx/child_launch.h.
static __device__ inline cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                                                      unsigned sharedBytes = 0, cudaStream_t stream = 0) {
  const unsigned head[]{(unsigned)kernel, 0, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes};
  for (int i = 0; i < 9; ++i) ((unsigned*)parameters)[i - 12] = head[i];
  return __cudaCDP2LaunchDeviceV2(parameters, stream);
}

#define GRIDLENS_IN_KERNEL(Result, name, parameters, arguments) \
  __device__ Result __cudaCDP2##name parameters;                \
  static GRIDLENS_DEVICE Result cuda##name parameters { return __cudaCDP2##name arguments; }
GRIDLENS_IN_KERNEL(cudaError_t, GetLastError, (), ())
GRIDLENS_IN_KERNEL(cudaError_t, PeekAtLastError, (), ())
GRIDLENS_IN_KERNEL(const char*, GetErrorName, (cudaError_t error), (error))
GRIDLENS_IN_KERNEL(const char*, GetErrorString, (cudaError_t error), (error))
GRIDLENS_IN_KERNEL(cudaError_t, StreamCreateWithFlags, (cudaStream_t * out, unsigned flags), (out, flags))
GRIDLENS_IN_KERNEL(cudaError_t, StreamDestroy, (cudaStream_t stream), (stream))
GRIDLENS_IN_KERNEL(cudaError_t, Malloc, (void** out, size_t bytes), (out, bytes))
GRIDLENS_IN_KERNEL(cudaError_t, Free, (void* block), (block))
#undef GRIDLENS_IN_KERNEL
}

template <class T>
GRIDLENS_DEVICE cudaError_t cudaMalloc(T** out, size_t bytes) {
  return __cudaCDP2Malloc((void**)(void*)out, bytes);
}
#endif
