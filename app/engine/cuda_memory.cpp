#include "app/engine/cuda_memory.h"

namespace gridlens {

// A release runs in destructors and fails only on a lost device, which the next checked call reports.
std::shared_ptr<MemoryPool> deviceMemory() {
  return std::make_shared<MemoryPool>(
      [](std::size_t bytes) {
        CUdeviceptr memory = 0;
        GRIDLENS_CUDA(cuMemAlloc, &memory, bytes);
        return reinterpret_cast<void*>(memory);  // NOLINT(performance-no-int-to-ptr)
      },
      [](void* memory) { GRIDLENS_TRY_CUDA(cuMemFree, devicePointer(memory)); });
}

std::shared_ptr<MemoryPool> pinnedMemory() {
  return std::make_shared<MemoryPool>(
      [](std::size_t bytes) {
        void* memory = nullptr;
        const CUresult status = GRIDLENS_TRY_CUDA(cuMemAllocHost, &memory, bytes);
        if (status == CUDA_ERROR_OUT_OF_MEMORY) {
          throw EngineFailure("The system has too little pinned memory for this launch."_t);
        }
        checkCuda(status, "cuMemAllocHost");
        return memory;
      },
      [](void* memory) { GRIDLENS_TRY_CUDA(cuMemFreeHost, memory); });
}

}  // namespace gridlens
