// Stands in for NVIDIA's driver, and gets as far as MOCK_DRIVER says.

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

CUresult failsIf(std::string_view fault, CUresult status) {
  const char* chosen = std::getenv("MOCK_DRIVER");
  return chosen && chosen == fault ? status : CUDA_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuDriverGetVersion(int* version) {
  *version = failsIf("old", CUDA_ERROR_UNKNOWN) == CUDA_SUCCESS ? CUDA_VERSION : 11040;
  return failsIf("stub", CUDA_ERROR_STUB_LIBRARY);
}

CUresult cuDeviceGetName(char* name, int room, CUdevice) {
  std::snprintf(name, room, "Mock GPU");
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned) { return failsIf("no-gpu", CUDA_ERROR_NO_DEVICE); }
CUresult cuDeviceGet(CUdevice*, int) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuModuleLoadData(CUmodule*, const void*) { return failsIf("no-code", CUDA_ERROR_NO_BINARY_FOR_GPU); }
CUresult cuModuleUnload(CUmodule) { return CUDA_SUCCESS; }
CUresult cuMemAllocHost(void**, std::size_t) { return CUDA_ERROR_OUT_OF_MEMORY; }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
