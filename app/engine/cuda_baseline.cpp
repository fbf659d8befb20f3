#include "app/engine/baseline.h"
#include "app/engine/cuda_memory.h"
#include "app/engine/cuda_module.h"

namespace gridlens {

std::function<void()> makeGpuBaseline(const Scene& scene) {
  const CudaModule module = CudaModule::builtIn("cuda_baseline");
  const Count bytes = scene.elements();
  const auto onDevice = deviceMemory()->take<std::uint8_t>(2 * bytes);
  const auto onHost = pinnedMemory()->take<std::uint8_t>(bytes);
  queueFill(onDevice.get(), 0, 2 * bytes);
  return [=] {
    queueKernel(module.kernel("baseline"), {scene.grid(), scene.block}, onDevice.get() + bytes, onDevice.get(),
                static_cast<int>(scene.width), static_cast<int>(scene.height), int{scene.threshold});
    copyAndWait(onHost.get(), onDevice.get(), bytes);
  };
}

}  // namespace gridlens
