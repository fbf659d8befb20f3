// Takes the place of the cuda_*.cpp files in a build without the CUDA toolkit.

#include "app/base/error.h"
#include "app/engine/baseline.h"
#include "app/engine/benchmarks.h"
#include "app/engine/engine.h"
#include "app/engine/probe.h"

namespace gridlens {
namespace {

EngineFailure builtWithoutCuda() { return EngineFailure("This build has no CUDA engine."_t); }

}  // namespace

std::unique_ptr<Engine> makeCudaEngine() { throw builtWithoutCuda(); }
std::vector<std::string> describeCudaDevices() { throw builtWithoutCuda(); }
std::function<void()> makeGpuBaseline(const Scene& /*scene*/) { throw builtWithoutCuda(); }
std::unique_ptr<Probe> makeCudaProbe(const Scene& /*scene*/) { throw builtWithoutCuda(); }
GpuModel measureGpu() { throw builtWithoutCuda(); }
GpuFacts askGpu(const Scene& /*scene*/) { throw builtWithoutCuda(); }
Count blocksPerSmByRuntime(const Scene& /*scene*/, Count /*sharedBytes*/) { throw builtWithoutCuda(); }

}  // namespace gridlens
