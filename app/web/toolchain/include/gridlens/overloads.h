#pragma once

// The runtime's calls for C++, which take typed pointers, variables and kernels.

#include <type_traits>

#include "../cuda_runtime_api.h"

template <class T>
cudaError_t cudaMalloc(T** out, size_t bytes) {
  return cudaMalloc((void**)(void*)out, bytes);
}
template <class T>
cudaError_t cudaMallocAsync(T** out, size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync((void**)(void*)out, bytes, stream);
}
template <class T>
cudaError_t cudaMallocManaged(T** out, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)(void*)out, bytes, flags);
}
template <class T>
cudaError_t cudaMallocPitch(T** out, size_t* pitch, size_t width, size_t height) {
  return cudaMallocPitch((void**)(void*)out, pitch, width, height);
}
template <class T>
cudaError_t cudaHostAlloc(T** out, size_t bytes, unsigned flags) {
  return cudaHostAlloc((void**)(void*)out, bytes, flags);
}
template <class T>
cudaError_t cudaMallocHost(T** out, size_t bytes, unsigned flags = 0) {
  return flags == 0 ? cudaMallocHost((void**)(void*)out, bytes) : cudaHostAlloc(out, bytes, flags);
}
template <class T>
cudaError_t cudaHostGetDevicePointer(T** out, void* pointer, unsigned flags) {
  return cudaHostGetDevicePointer((void**)(void*)out, pointer, flags);
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}
inline cudaError_t cudaMemPrefetchAsync(const void* start, size_t bytes, cudaMemLocation to, unsigned flags,
                                        cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync_v2(start, bytes, to, flags, stream);
}
inline cudaError_t cudaMemAdvise(const void* start, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation where) {
  return cudaMemAdvise_v2(start, bytes, advice, where);
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, from, bytes, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, from, bytes, offset, kind, stream);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void*)&symbol, bytes, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, bytes, offset, kind, stream);
}
template <class T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return cudaGetSymbolAddress(address, (const void*)&symbol);
}
template <class T>
cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  return cudaGetSymbolSize(bytes, (const void*)&symbol);
}

template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                             cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void*)kernel, grid, block, arguments, shared, stream);
}
template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                                        cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void*)kernel, grid, block, arguments, shared, stream);
}
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* how, void (*kernel)(Parameters...), Arguments&&... arguments) {
  return [&](Parameters... converted) {
    void* pointers[] = {(void*)&converted..., nullptr};
    return cudaLaunchKernelExC(how, (const void*)kernel, pointers);
  }(arguments...);
}
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, Kernel* kernel) {
  return cudaFuncGetAttributes(out, (const void*)kernel);
}
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel* kernel, cudaFuncCache wish) {
  return cudaFuncSetCacheConfig((const void*)kernel, wish);
}
template <class Kernel>
cudaError_t cudaFuncSetSharedMemConfig(Kernel* kernel, cudaSharedMemConfig wish) {
  return cudaFuncSetSharedMemConfig((const void*)kernel, wish);
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int threads, size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared);
}

// The largest block of those that put the most threads on an SM.
template <class Kernel, class SharedFor>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, Kernel* kernel, SharedFor sharedFor,
                                                           int limit = 0) {
  cudaFuncAttributes attributes;
  int multiprocessors = 0;
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    if (const cudaError_t error =
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, sharedFor(threads)))
      return error;
    if (blocks * multiprocessors * threads <= *grid * *block) continue;
    *grid = blocks * multiprocessors;
    *block = threads;
  }
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel* kernel, size_t shared = 0,
                                               int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, [=](int) { return shared; }, limit);
}

namespace __gridlens {

// The T of a T, or of a vector of them.
template <class T, class = void>
struct Channel {
  typedef T Type;
};
template <class T>
struct Channel<T, decltype(void(T::x))> {
  typedef decltype(T::x) Type;
};

}  // namespace __gridlens

template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef typename __gridlens::Channel<T>::Type One;
  const int bits = 8 * sizeof(One);
  const int count = sizeof(T) / sizeof(One);
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
          std::is_floating_point<One>::value ? cudaChannelFormatKindFloat
          : std::is_signed<One>::value       ? cudaChannelFormatKindSigned
                                             : cudaChannelFormatKindUnsigned};
}
