#include "app/engine/cuda_driver.h"

#include <uv.h>

#include <array>
#include <atomic>

// For the calls that need no context.
#define GRIDLENS_ASK(name, ...) checkCuda(GRIDLENS_DRIVER(name)(__VA_ARGS__), #name)

namespace gridlens {
namespace {

// A driver runs the machine code of any toolkit with its own major version.
constexpr int kOldestDriver = CUDA_VERSION / 1000 * 1000;

std::atomic<bool> gpuIsAbandoned = false;

EngineFailure noDriver() { return EngineFailure("No NVIDIA driver was found."_t); }

uv_lib_t& driverLibrary() {
  static uv_lib_t library = [] {
    uv_lib_t opened{};
    if (uv_dlopen(GRIDLENS_CUDA_DRIVER, &opened) == 0) return opened;
    uv_dlclose(&opened);
    throw noDriver();
  }();
  return library;
}

int driverVersion() {
  int version = 0;
  GRIDLENS_ASK(cuDriverGetVersion, &version);
  return version;
}

EngineFailure driverIsOlderThan(int needed) {
  const auto text = [](int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
  };
  return EngineFailure(
      "The NVIDIA driver supports CUDA {0}, but this build needs CUDA {1}."_t(text(driverVersion()), text(needed)));
}

void startDriver() {
  if (driverVersion() < kOldestDriver) throw driverIsOlderThan(kOldestDriver);
  GRIDLENS_ASK(cuInit, 0);
}

CUdevice deviceOf(int gpu) {
  startDriver();
  CUdevice device = 0;
  GRIDLENS_ASK(cuDeviceGet, &device, gpu);
  return device;
}

}  // namespace

void* driverFunction(const char* symbol) {
  uv_lib_t library{driverLibrary().handle};  // a copy, since a lookup writes to it
  void* function = nullptr;
  if (uv_dlsym(&library, symbol, &function) == 0) return function;
  library.handle = nullptr;
  uv_dlclose(&library);  // only frees the message
  throw EngineFailure("The NVIDIA driver lacks {0}. Install a newer one."_t(symbol));
}

void checkCuda(CUresult status, const char* call) {
  switch (status) {
    case CUDA_SUCCESS: return;
    case CUDA_ERROR_STUB_LIBRARY: throw noDriver();
    case CUDA_ERROR_NO_DEVICE: throw EngineFailure("No NVIDIA GPU was found."_t);
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: throw driverIsOlderThan(CUDA_VERSION);
    case CUDA_ERROR_OUT_OF_MEMORY: throw EngineFailure("The GPU has too little free memory for this launch."_t);
    case CUDA_ERROR_LAUNCH_TIMEOUT:
      throw EngineFailure("A kernel has run too long on the GPU. Start gridlens again to use the GPU."_t);
    default: break;
  }
  const char* name = nullptr;
  const char* meaning = nullptr;
  GRIDLENS_DRIVER(cuGetErrorName)(status, &name);
  GRIDLENS_DRIVER(cuGetErrorString)(status, &meaning);
  throw EngineFailure(
      "CUDA failed: {0} ({1} from {2})."_t(meaning ? meaning : "?", name ? name : std::to_string(status), call));
}

bool useGpu() {
  if (gpuIsAbandoned) return false;
  static CUctx_st* const context = [] {
    const CUdevice device = deviceOf(0);
    CUcontext primary = nullptr;
    GRIDLENS_ASK(cuDevicePrimaryCtxRetain, &primary, device);
    return primary;
  }();
  GRIDLENS_DRIVER(cuCtxSetCurrent)(context);  // if this fails, so does the call that follows
  return true;
}

void abandonGpu() { gpuIsAbandoned = true; }

int gpuCount() {
  startDriver();
  int count = 0;
  GRIDLENS_ASK(cuDeviceGetCount, &count);
  return count;
}

std::string gpuName(int gpu) {
  std::array<char, 256> name{};
  GRIDLENS_ASK(cuDeviceGetName, name.data(), name.size() - 1, deviceOf(gpu));
  return name.data();
}

int gpuAttribute(CUdevice_attribute attribute, int gpu) {
  int value = 0;
  GRIDLENS_ASK(cuDeviceGetAttribute, &value, attribute, deviceOf(gpu));
  return value;
}

std::size_t gpuMemoryBytes(int gpu) {
  std::size_t bytes = 0;
  GRIDLENS_ASK(cuDeviceTotalMem, &bytes, deviceOf(gpu));
  return bytes;
}

}  // namespace gridlens
