#include "app/engine/cuda_module.h"

#include <array>

#include "app/base/text.h"
#include "app/engine/cuda_call.h"

namespace gridlens {
namespace {

template <class Function>
Function* driverFunction(const char* name) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  GRIDLENS_CUDA(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableLegacyStream, nullptr));
#else
  GRIDLENS_CUDA(cudaGetDriverEntryPoint(name, &function, cudaEnableLegacyStream, nullptr));
#endif
  if (!function) checkCuda(cudaErrorSymbolNotFound, name);
  return reinterpret_cast<Function*>(function);
}

#define GRIDLENS_DRIVER(name) driverFunction<decltype(name)>(#name)
// The runtime numbers its errors as the driver does.
#define GRIDLENS_CALL_DRIVER(name, ...) checkCuda(static_cast<cudaError_t>(GRIDLENS_DRIVER(name)(__VA_ARGS__)), #name)

}  // namespace

CudaModule::CudaModule(const std::string& ptx) {
  std::array<char, 4096> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes every option as a pointer
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  const auto unload = GRIDLENS_DRIVER(cuModuleUnload);
  CUmodule loaded = nullptr;
  const CUresult status =
      GRIDLENS_DRIVER(cuModuleLoadDataEx)(&loaded, ptx.c_str(), options.size(), options.data(), values.data());
  if (status != CUDA_SUCCESS && log[0] != 0) {
    // The line number before the colon is one of the instrumented text, which the user never sees.
    const std::string_view first = split(log.data(), '\n').front();
    throw EngineFailure(
        "The GPU's driver cannot compile this kernel: {0}"_t(excerpt(trim(first.substr(first.find(':') + 1)), 200)));
  }
  checkCuda(static_cast<cudaError_t>(status), "cuModuleLoadDataEx");
  module_ = {loaded, unload};
}

void CudaModule::launch(const char* entry, const ptx::Extent& grid, const ptx::Extent& block, std::uint32_t sharedBytes,
                        std::span<void*> parameters) const {
  CUfunction function = nullptr;
  GRIDLENS_CALL_DRIVER(cuModuleGetFunction, &function, module_.get(), entry);
  if (GRIDLENS_DRIVER(cuFuncSetAttribute)(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          static_cast<int>(sharedBytes)) == CUDA_ERROR_INVALID_VALUE) {
    throw EngineFailure("This GPU cannot give a block {0} bytes of shared memory."_t(sharedBytes));
  }
  GRIDLENS_CALL_DRIVER(cuLaunchKernel, function, grid[0], grid[1], grid[2], block[0], block[1], block[2], sharedBytes,
                       cudaStreamPerThread, parameters.data(), nullptr);
}

}  // namespace gridlens
