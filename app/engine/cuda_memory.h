#pragma once

#include <cstdint>

#include "app/base/memory_pool.h"
#include "app/engine/cuda_call.h"

namespace gridlens {

// A release runs in destructors and fails only on a lost device, which the next checked call reports.
inline std::shared_ptr<MemoryPool> deviceMemory() {
  return std::make_shared<MemoryPool>(
      [](std::size_t bytes) {
        void* memory = nullptr;
        GRIDLENS_CUDA(cudaMalloc(&memory, bytes));
        return memory;
      },
      [](void* memory) { cudaFree(memory); });
}

// Copies to and from pinned memory run at the full speed of the bus.
inline std::shared_ptr<MemoryPool> pinnedMemory() {
  return std::make_shared<MemoryPool>(
      [](std::size_t bytes) {
        void* memory = nullptr;
        GRIDLENS_CUDA(cudaMallocHost(&memory, bytes));
        return memory;
      },
      [](void* memory) { cudaFreeHost(memory); });
}

template <class T>
void queueCopy(T* to, const T* from, std::int64_t count, cudaMemcpyKind direction) {
  GRIDLENS_CUDA(cudaMemcpyAsync(to, from, count * sizeof(T), direction, cudaStreamPerThread));
}

inline void finishQueue() { GRIDLENS_CUDA(cudaStreamSynchronize(cudaStreamPerThread)); }

}  // namespace gridlens
