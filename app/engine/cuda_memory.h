#pragma once

// Work is queued on the calling thread's stream. Host and device share one address space, so a pointer says where it
// is.

#include <cstdint>

#include "app/base/memory_pool.h"
#include "app/engine/cuda_driver.h"

namespace gridlens {

std::shared_ptr<MemoryPool> deviceMemory();
// Copies to and from pinned memory run at the full speed of the bus.
std::shared_ptr<MemoryPool> pinnedMemory();

inline CUdeviceptr devicePointer(const void* memory) { return reinterpret_cast<CUdeviceptr>(memory); }

template <class T>
void queueCopy(T* to, const T* from, std::int64_t count, CUstream stream = CU_STREAM_PER_THREAD) {
  if (count > 0) GRIDLENS_CUDA(cuMemcpyAsync, devicePointer(to), devicePointer(from), count * sizeof(T), stream);
}

inline void queueFill(void* to, std::uint8_t value, std::size_t bytes) {
  GRIDLENS_CUDA(cuMemsetD8Async, devicePointer(to), value, bytes, CU_STREAM_PER_THREAD);
}

inline void finishQueue(CUstream stream = CU_STREAM_PER_THREAD) { GRIDLENS_CUDA(cuStreamSynchronize, stream); }

template <class T>
void copyAndWait(T* to, const T* from, std::int64_t count, CUstream stream = CU_STREAM_PER_THREAD) {
  queueCopy(to, from, count, stream);
  finishQueue(stream);
}

}  // namespace gridlens
