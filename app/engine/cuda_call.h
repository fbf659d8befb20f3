#pragma once

#include <cuda_runtime_api.h>

#include "app/base/error.h"

namespace gridlens {

inline void checkCuda(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report this failure as its own
  if (status == cudaErrorMemoryAllocation) {
    throw EngineFailure("The GPU has too little free memory for this launch."_t);
  }
  throw EngineFailure("CUDA failed: {0} ({1} from {2})."_t(cudaGetErrorString(status), cudaGetErrorName(status), call));
}

}  // namespace gridlens

#define GRIDLENS_CUDA(call) ::gridlens::checkCuda((call), #call)
