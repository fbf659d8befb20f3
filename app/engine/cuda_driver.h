#pragma once

// NVIDIA's driver API. The driver is opened at run time, so the program needs no toolkit and starts without a GPU.
// Every failure is an EngineFailure.

#include <cuda.h>

#include <string>

#include "app/base/error.h"

namespace gridlens {

void* driverFunction(const char* symbol);
void checkCuda(CUresult status, const char* call);

// Gives the calling thread the first GPU's context. The first call starts CUDA, or says why it cannot. False once the
// GPU is abandoned.
bool useGpu();
// Only the end of the process stops a kernel, and even freeing memory would wait for it. So all later calls fail.
void abandonGpu();

int gpuCount();
std::string gpuName(int gpu = 0);
int gpuAttribute(CUdevice_attribute attribute, int gpu = 0);
std::size_t gpuMemoryBytes(int gpu);

}  // namespace gridlens

// cuda.h's macros turn a name into that of the function's current version before it becomes text.
#define GRIDLENS_SYMBOL(name) #name
#define GRIDLENS_DRIVER(name)                                                                                       \
  [] {                                                                                                              \
    static const auto found = reinterpret_cast<decltype(&name)>(::gridlens::driverFunction(GRIDLENS_SYMBOL(name))); \
    return found;                                                                                                   \
  }()

// The first gives the status, and the second throws it.
#define GRIDLENS_TRY_CUDA(name, ...) \
  (::gridlens::useGpu() ? GRIDLENS_DRIVER(name)(__VA_ARGS__) : CUDA_ERROR_LAUNCH_TIMEOUT)
#define GRIDLENS_CUDA(name, ...) ::gridlens::checkCuda(GRIDLENS_TRY_CUDA(name, __VA_ARGS__), #name)
