// Takes the place of cuda_ptx.cpp in a build without the CUDA toolkit.

#include "app/base/error.h"
#include "app/engine/ptx_gpu.h"

namespace gridlens::ptx {

GpuResult runOnGpu(const CheckedLaunch& /*checked*/) { throw EngineFailure("This build has no CUDA engine."_t); }

}  // namespace gridlens::ptx
