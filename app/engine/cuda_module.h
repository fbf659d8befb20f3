#pragma once

#include <cuda.h>

#include <memory>
#include <span>
#include <string>

#include "app/ptx/module.h"

namespace gridlens {

// PTX, compiled by the driver for the current device. The driver's functions are looked up through the runtime, so the
// program links no driver library and starts without one. Every failure is an EngineFailure.
class CudaModule {
 public:
  explicit CudaModule(const std::string& ptx);

  // Only queues the kernel, on the calling thread's stream. `parameters` points to the value of each.
  void launch(const char* entry, const ptx::Extent& grid, const ptx::Extent& block, std::uint32_t sharedBytes,
              std::span<void*> parameters) const;

 private:
  std::shared_ptr<CUmod_st> module_;
};

}  // namespace gridlens
