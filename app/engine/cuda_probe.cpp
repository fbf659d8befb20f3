#include "app/engine/cuda_call.h"
#include "app/engine/engine.h"
#include "app/engine/probe.h"
#include "app/model/input.h"
#include "kernels/cuda_probes.h"

namespace gridlens {
namespace {

struct Release {
  void operator()(void* memory) const { cudaFree(memory); }
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
};
template <class T>
using OnDevice = std::unique_ptr<T, Release>;

template <class T>
OnDevice<T> allocate(Count count) {
  void* memory = nullptr;
  GRIDLENS_CUDA(cudaMalloc(&memory, count * sizeof(T)));
  return OnDevice<T>(static_cast<T*>(memory));
}

OnDevice<CUevent_st> makeEvent() {
  cudaEvent_t event = nullptr;
  GRIDLENS_CUDA(cudaEventCreate(&event));
  return OnDevice<CUevent_st>(event);
}

template <class T>
void copyAndWait(T* to, const T* from, Count count) {
  GRIDLENS_CUDA(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, cudaStreamPerThread));
  GRIDLENS_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
}

class CudaProbe final : public Probe {
 public:
  explicit CudaProbe(const Scene& scene)
      : facts_(askGpu(scene)),
        pixels_(scene.pixels()),
        input_(allocate<std::uint8_t>(scene.elements())),
        output_(allocate<std::uint8_t>(scene.elements())) {
    std::vector<std::uint8_t> input(scene.elements());
    fillInput(scene, input.data());
    copyAndWait(input_.get(), input.data(), scene.elements());
  }

  GpuFacts facts() const override { return facts_; }

  std::optional<Count> writesInBounds(const Scene& launch) override {
    WriteCounts counts{};
    copyAndWait(counts_.get(), &counts, 1);
    GRIDLENS_CUDA(launchDryRun(launch.grid(), launch.block, argumentsFor(launch), counts_.get()));
    copyAndWait(&counts, counts_.get(), 1);
    if (counts.outside > 0) return std::nullopt;
    return counts.inside;
  }

  std::vector<BlockRun> runBlocks(const Scene& launch) override {
    std::vector<BlockRun> runs(volume(launch.grid()));
    const auto onDevice = allocate<BlockRun>(std::ssize(runs));
    GRIDLENS_CUDA(launchScheduled(launch.grid(), launch.block, argumentsFor(launch), onDevice.get()));
    copyAndWait(runs.data(), onDevice.get(), std::ssize(runs));
    return runs;
  }

  double timeKernel(const Scene& launch) override {
    KernelArguments arguments = argumentsFor(launch);
    void* parameter = &arguments;
    const void* kernel = plainKernel(launch.coords, launch.index);
    const dim3 grid(launch.grid().x, launch.grid().y, launch.grid().z);
    const dim3 block(launch.block.x, launch.block.y, launch.block.z);
    return timed([&] { GRIDLENS_CUDA(cudaLaunchKernel(kernel, grid, block, &parameter, 0, cudaStreamPerThread)); });
  }

  double timeCopy() override {
    return timed([&] {
      GRIDLENS_CUDA(
          cudaMemcpyAsync(output_.get(), input_.get(), pixels_, cudaMemcpyDeviceToDevice, cudaStreamPerThread));
    });
  }

 private:
  KernelArguments argumentsFor(const Scene& launch) const {
    KernelArguments arguments = argumentsOf(launch);
    arguments.input = input_.get();
    arguments.output = output_.get();
    return arguments;
  }

  template <class Queue>
  double timed(Queue queue) {
    GRIDLENS_CUDA(cudaEventRecord(before_.get(), cudaStreamPerThread));
    queue();
    GRIDLENS_CUDA(cudaEventRecord(after_.get(), cudaStreamPerThread));
    GRIDLENS_CUDA(cudaEventSynchronize(after_.get()));
    float milliseconds = 0;
    GRIDLENS_CUDA(cudaEventElapsedTime(&milliseconds, before_.get(), after_.get()));
    return milliseconds * 1e3;
  }

  GpuFacts facts_;
  Count pixels_;
  OnDevice<std::uint8_t> input_;
  OnDevice<std::uint8_t> output_;
  OnDevice<WriteCounts> counts_ = allocate<WriteCounts>(1);
  OnDevice<CUevent_st> before_ = makeEvent();
  OnDevice<CUevent_st> after_ = makeEvent();
};

// Throws EngineFailure that says why there is none.
const cudaDeviceProp& theGpu() {
  static const cudaDeviceProp gpu = [] {
    makeCudaEngine();
    cudaDeviceProp properties{};
    GRIDLENS_CUDA(cudaGetDeviceProperties(&properties, 0));
    return properties;
  }();
  return gpu;
}

}  // namespace

GpuFacts askGpu(const Scene& scene) {
  const cudaDeviceProp& gpu = theGpu();
  cudaFuncAttributes kernel{};
  GRIDLENS_CUDA(cudaFuncGetAttributes(&kernel, plainKernel(scene.coords, scene.index)));
  return {{.capability = std::to_string(gpu.major) + "." + std::to_string(gpu.minor),
           .name = gpu.name,
           .threads = gpu.maxThreadsPerMultiProcessor,
           .blocks = gpu.maxBlocksPerMultiProcessor,
           .registers = gpu.regsPerMultiprocessor,
           .sharedBytes = static_cast<Count>(gpu.sharedMemPerMultiprocessor),
           .reservedSharedBytes = static_cast<Count>(gpu.reservedSharedMemPerBlock),
           .sharedUnit = sharedUnitOf(gpu.major)},
          gpu.multiProcessorCount,
          {kernel.numRegs, static_cast<Count>(kernel.sharedSizeBytes)}};
}

Count blocksPerSmByRuntime(const Scene& scene, Count sharedBytes) {
  const auto mostShared = static_cast<int>(theGpu().sharedMemPerBlockOptin);
  if (volume(scene.block) > kMostThreadsPerBlock || sharedBytes > mostShared) return 0;
  const void* kernel = plainKernel(scene.coords, scene.index);
  GRIDLENS_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, mostShared));
  int blocks = 0;
  GRIDLENS_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, static_cast<int>(volume(scene.block)),
                                                              sharedBytes));
  return blocks;
}

std::unique_ptr<Probe> makeCudaProbe(const Scene& scene) { return std::make_unique<CudaProbe>(scene); }

}  // namespace gridlens
