#include "kernels/cuda_baseline.h"

#include "app/engine/baseline.h"
#include "app/engine/cuda_call.h"
#include "app/engine/engine.h"

namespace gridlens {

std::function<void()> makeGpuBaseline(const Scene& scene) {
  const auto bytes = static_cast<std::size_t>(scene.elements());
  void* memory = nullptr;
  GRIDLENS_CUDA(cudaMalloc(&memory, 2 * bytes));
  const std::shared_ptr<void> onDevice(memory, cudaFree);
  GRIDLENS_CUDA(cudaMemset(memory, 0, 2 * bytes));
  GRIDLENS_CUDA(cudaMallocHost(&memory, bytes));
  const std::shared_ptr<void> onHost(memory, cudaFreeHost);
  return [=] {
    KernelArguments arguments = argumentsOf(scene);
    arguments.output = static_cast<std::uint8_t*>(onDevice.get());
    arguments.input = arguments.output + bytes;
    GRIDLENS_CUDA(launchBaseline(scene.grid(), scene.block, arguments));
    GRIDLENS_CUDA(cudaMemcpyAsync(onHost.get(), arguments.output, bytes, cudaMemcpyDeviceToHost, cudaStreamPerThread));
    GRIDLENS_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
  };
}

}  // namespace gridlens
