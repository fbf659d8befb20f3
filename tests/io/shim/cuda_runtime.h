#pragma once

// Just enough of CUDA for the host compiler to build and run the code that gridlens shows and exports.

#include <cstdlib>
#include <cstring>

#define __global__

struct dim3 {
  dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  unsigned x, y, z;
};

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline dim3 gridDim, blockDim, blockIdx, threadIdx;
inline long threadNumber;
inline cudaError_t lastError;

// Room behind each buffer, where out-of-bounds accesses do no harm.
constexpr size_t kSlack = 1 << 16;

template <class T>
cudaError_t cudaMalloc(T** memory, size_t bytes) {
  *memory = static_cast<T*>(std::calloc(bytes + kSlack, 1));
  return cudaSuccess;
}
inline cudaError_t cudaFree(void* memory) { return std::free(memory), cudaSuccess; }
inline cudaError_t cudaMemset(void* to, int value, size_t bytes) { return std::memset(to, value, bytes), cudaSuccess; }
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
  return std::memcpy(to, from, bytes), cudaSuccess;
}
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaGetLastError() { return lastError; }
inline const char* cudaGetErrorString(cudaError_t) { return "invalid argument"; }

inline dim3 positionOf(long number, dim3 size) {
  return dim3(number % size.x, number / size.x % size.y, number / size.x / size.y);
}

// Stands in for kernel<<<grid, block>>>(arguments).
template <class Kernel, class... Arguments>
void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  const double perBlock = 1.0 * block.x * block.y * block.z;
  const long blocks = 1L * grid.x * grid.y * grid.z;
  lastError = perBlock > 1024 || blocks == 0 ? cudaErrorInvalidValue : cudaSuccess;
  if (lastError != cudaSuccess) return;
  gridDim = grid;
  blockDim = block;
  for (threadNumber = 0; threadNumber < blocks * perBlock; ++threadNumber) {
    blockIdx = positionOf(threadNumber / long(perBlock), grid);
    threadIdx = positionOf(threadNumber % long(perBlock), block);
    kernel(arguments...);
  }
}
