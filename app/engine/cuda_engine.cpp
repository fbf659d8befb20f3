#include "app/engine/cuda_memory.h"
#include "app/engine/engine.h"
#include "app/model/lesson/recording.h"
#include "kernels/cuda_launches.h"

namespace gridlens {
namespace {

class DeviceRecords final : public LessonRecording {
 public:
  DeviceRecords(std::shared_ptr<const std::uint8_t> marks, std::shared_ptr<const Record> records)
      : LessonRecording(std::move(marks)), records_(std::move(records)) {}

  std::span<const Record> records(const Trace& /*trace*/, Count first, Count count,
                                  std::vector<Record>& scratch) const override {
    scratch.resize(count);
    queueCopy(scratch.data(), records_.get() + first, count, cudaMemcpyDeviceToHost);
    finishQueue();
    return scratch;
  }

 private:
  std::shared_ptr<const Record> records_;
};

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(const std::string& device) : Engine({"cuda", device, true, {}}, pinnedMemory()) {}

 private:
  // Returns where each thread's records start, on the device.
  std::shared_ptr<std::uint32_t> countRecords(Trace& trace, KernelArguments arguments) const {
    auto onDevice = device_->take<std::uint32_t>(trace.threads + 1);
    const auto onHost = hostMemory().take<std::uint32_t>(trace.threads + 1);
    arguments.firstRecord = onDevice.get();
    GRIDLENS_CUDA(launchCounting(trace.grid, trace.block, arguments));
    queueCopy(onHost.get(), onDevice.get(), trace.threads, cudaMemcpyDeviceToHost);
    finishQueue();
    adoptRecordCounts(trace, onHost);
    queueCopy(onDevice.get(), onHost.get(), trace.threads + 1, cudaMemcpyHostToDevice);
    finishQueue();
    return onDevice;
  }

  void record(Trace& trace, KernelArguments arguments, const std::stop_token& /*stop*/) const override {
    const Count elements = trace.scene.elements();
    const Count markBytes = ceilDivide(elements, 4) * 4;
    const auto starts = arguments.coords == Coords::stride ? countRecords(trace, arguments) : nullptr;
    // All memory is taken before work is queued, so running out of it leaves nothing in flight.
    const auto input = device_->take<std::uint8_t>(elements);
    const auto output = device_->take<std::uint8_t>(elements);
    const auto marks = device_->take<std::uint8_t>(markBytes);
    const auto records = device_->take<Record>(trace.records);
    const auto partials = device_->take<Tally>(kPartialTallies);
    const auto hostOutput = hostMemory().take<std::uint8_t>(elements);
    const auto hostMarks = hostMemory().take<std::uint8_t>(elements);
    const auto hostPartials = hostMemory().take<Tally>(kPartialTallies);
    arguments.input = input.get();
    arguments.output = output.get();
    arguments.marks = marks.get();
    arguments.records = records.get();
    arguments.firstRecord = starts.get();

    queueCopy(input.get(), trace.buffers[kInputBuffer].values.get(), elements, cudaMemcpyHostToDevice);
    GRIDLENS_CUDA(cudaMemsetAsync(output.get(), kUntouchedOutput, elements, cudaStreamPerThread));
    GRIDLENS_CUDA(cudaMemsetAsync(marks.get(), 0, markBytes, cudaStreamPerThread));
    GRIDLENS_CUDA(launchRecording(trace.grid, trace.block, arguments));
    GRIDLENS_CUDA(launchTally(static_cast<std::uint32_t>(trace.threads), arguments, partials.get()));
    queueCopy(hostOutput.get(), output.get(), elements, cudaMemcpyDeviceToHost);
    queueCopy(hostMarks.get(), marks.get(), elements, cudaMemcpyDeviceToHost);
    queueCopy(hostPartials.get(), partials.get(), kPartialTallies, cudaMemcpyDeviceToHost);
    finishQueue();

    for (const Tally& partial : std::span(hostPartials.get(), kPartialTallies)) trace.tally.merge(partial);
    trace.buffers[kOutputBuffer].values = hostOutput;
    trace.recording = std::make_shared<DeviceRecords>(hostMarks, records);
  }

  std::shared_ptr<MemoryPool> device_ = deviceMemory();
};

std::string versionText(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int deviceCount() {
  int driver = 0;
  GRIDLENS_CUDA(cudaDriverGetVersion(&driver));
  if (driver == 0) throw EngineFailure("No NVIDIA driver was found."_t);
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw EngineFailure("The NVIDIA driver supports CUDA {0}, but this build needs CUDA {1}."_t(
        versionText(driver), versionText(CUDART_VERSION)));
  }
  if (status == cudaErrorNoDevice) throw EngineFailure("No NVIDIA GPU was found."_t);
  checkCuda(status, "cudaGetDeviceCount");
  return count;
}

cudaDeviceProp propertiesOf(int device) {
  cudaDeviceProp properties{};
  GRIDLENS_CUDA(cudaGetDeviceProperties(&properties, device));
  return properties;
}

}  // namespace

std::unique_ptr<Engine> makeCudaEngine() {
  deviceCount();
  GRIDLENS_CUDA(probeKernels());
  return std::make_unique<CudaEngine>(propertiesOf(0).name);
}

std::vector<std::string> describeCudaDevices() {
  std::vector<std::string> lines;
  for (int device = 0, count = deviceCount(); device < count; ++device) {
    const cudaDeviceProp gpu = propertiesOf(device);
    lines.push_back(std::string(gpu.name) + ", compute capability " + std::to_string(gpu.major) + "." +
                    std::to_string(gpu.minor) + ", " + std::to_string(gpu.multiProcessorCount) + " SMs, " +
                    std::to_string(gpu.totalGlobalMem >> 20) + " MiB");
  }
  return lines;
}

}  // namespace gridlens
