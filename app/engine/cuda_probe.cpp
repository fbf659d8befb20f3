#include <fmt/format.h>

#include "app/engine/cuda_memory.h"
#include "app/engine/cuda_module.h"
#include "app/engine/cuda_timer.h"
#include "app/engine/engine.h"
#include "app/engine/probe.h"
#include "app/model/input.h"
#include "kernels/cuda_probes.h"

namespace gridlens {
namespace {

const CudaModule& probes() {
  static const CudaModule module = CudaModule::builtIn("cuda_probes");
  return module;
}

CUfunction plainKernel(const Scene& scene) {
  const std::string name = fmt::format(kPlainKernelName, static_cast<int>(scene.coords), static_cast<int>(scene.index));
  return probes().kernel(name.c_str());
}

int attributeOf(CUfunction kernel, CUfunction_attribute attribute) {
  int value = 0;
  GRIDLENS_CUDA(cuFuncGetAttribute, &value, attribute, kernel);
  return value;
}

class CudaProbe final : public Probe {
 public:
  explicit CudaProbe(const Scene& scene)
      : facts_(askGpu(scene)),
        pixels_(scene.pixels()),
        input_(deviceMemory()->take<std::uint8_t>(scene.elements())),
        output_(deviceMemory()->take<std::uint8_t>(scene.elements())) {
    std::vector<std::uint8_t> input(scene.elements());
    fillInput(scene, input.data()).finish();
    copyAndWait(input_.get(), input.data(), scene.elements());
  }

  GpuFacts facts() const override { return facts_; }

  std::optional<Count> writesInBounds(const Scene& launch) override {
    WriteCounts counts{};
    copyAndWait(counts_.get(), &counts, 1);
    queueKernel(probes().kernel("dryRun"), {launch.grid(), launch.block}, argumentsFor(launch), counts_.get());
    copyAndWait(&counts, counts_.get(), 1);
    if (counts.outside > 0) return std::nullopt;
    return counts.inside;
  }

  std::vector<BlockRun> runBlocks(const Scene& launch) override {
    std::vector<BlockRun> runs(volume(launch.grid()));
    const auto onDevice = deviceMemory()->take<BlockRun>(std::ssize(runs));
    queueKernel(probes().kernel("scheduled"), {launch.grid(), launch.block}, argumentsFor(launch), onDevice.get());
    copyAndWait(runs.data(), onDevice.get(), std::ssize(runs));
    return runs;
  }

  double timeKernel(const Scene& launch) override {
    const KernelArguments arguments = argumentsFor(launch);
    const LaunchShape shape{launch.grid(), launch.block};
    return timer_.microseconds([&, kernel = plainKernel(launch)] { queueKernel(kernel, shape, arguments); });
  }

  double timeCopy() override {
    return timer_.microseconds([&] { queueCopy(output_.get(), input_.get(), pixels_); });
  }

 private:
  KernelArguments argumentsFor(const Scene& launch) const {
    KernelArguments arguments = argumentsOf(launch);
    arguments.input = input_.get();
    arguments.output = output_.get();
    return arguments;
  }

  GpuFacts facts_;
  Count pixels_;
  std::shared_ptr<std::uint8_t> input_;
  std::shared_ptr<std::uint8_t> output_;
  std::shared_ptr<WriteCounts> counts_ = deviceMemory()->take<WriteCounts>(1);
  GpuTimer timer_;
};

}  // namespace

GpuFacts askGpu(const Scene& scene) {
  CUfunction kernel = plainKernel(scene);
  const int major = gpuAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  return {{.capability = fmt::format("{}.{}", major, gpuAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)),
           .name = gpuName(),
           .threads = gpuAttribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
           .blocks = gpuAttribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
           .registers = gpuAttribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
           .sharedBytes = gpuAttribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
           .reservedSharedBytes = gpuAttribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
           .sharedUnit = sharedUnitOf(major)},
          gpuAttribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          {attributeOf(kernel, CU_FUNC_ATTRIBUTE_NUM_REGS), attributeOf(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)}};
}

Count blocksPerSmByRuntime(const Scene& scene, Count sharedBytes) {
  const int mostShared = gpuAttribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  if (volume(scene.block) > kMostThreadsPerBlock || sharedBytes > mostShared) return 0;
  CUfunction kernel = plainKernel(scene);
  allowSharedMemory(kernel, mostShared);
  int blocks = 0;
  GRIDLENS_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, kernel, static_cast<int>(volume(scene.block)),
                sharedBytes);
  return blocks;
}

std::unique_ptr<Probe> makeCudaProbe(const Scene& scene) { return std::make_unique<CudaProbe>(scene); }

}  // namespace gridlens
