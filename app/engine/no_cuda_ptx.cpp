// Takes the place of cuda_ptx.cpp in a build without the CUDA toolkit.

#include "app/base/error.h"
#include "app/engine/ptx_gpu.h"

namespace gridlens::ptx {

// NOLINTBEGIN(performance-unnecessary-value-param): the real one is a coroutine
Task<Result> runOnGpu(std::shared_ptr<const Setup> /*setup*/, MakeObservers /*makeObservers*/,
                      std::stop_token /*stop*/) {
  throw EngineFailure("This build has no CUDA engine."_t);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace gridlens::ptx
