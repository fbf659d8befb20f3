#include <fmt/format.h>

#include "app/engine/cuda_memory.h"
#include "app/engine/cuda_module.h"
#include "app/engine/engine.h"
#include "app/model/lesson/recording.h"
#include "kernels/cuda_launches.h"

namespace gridlens {
namespace {

class DeviceRecords final : public LessonRecording {
 public:
  DeviceRecords(std::shared_ptr<const std::uint8_t> marks, bool isRight, std::shared_ptr<const Record> records)
      : LessonRecording(std::move(marks)), isRight_(isRight), records_(std::move(records)) {}

  bool hasWrittenEachOnce() const override { return isRight_; }

  std::span<const Record> records(const Trace& /*trace*/, Count first, Count count,
                                  std::vector<Record>& scratch) const override {
    scratch.resize(count);
    copyAndWait(scratch.data(), records_.get() + first, count);
    return scratch;
  }

 private:
  bool isRight_;
  std::shared_ptr<const Record> records_;
};

class CudaEngine final : public Engine {
 public:
  CudaEngine() : Engine({"cuda", gpuName(), true, {}}, pinnedMemory()) {}

 private:
  // The last input stays on the device.
  std::shared_ptr<const std::uint8_t> uploaded(const std::shared_ptr<const std::uint8_t>& input, Count bytes) const {
    const std::scoped_lock lock(mutex_);
    if (lastInput_.lock() == input) return lastUpload_;
    lastInput_.reset();
    lastUpload_.reset();
    const auto onDevice = device_->take<std::uint8_t>(bytes);
    copyAndWait(onDevice.get(), input.get(), bytes);
    lastInput_ = input;
    return lastUpload_ = onDevice;
  }

  std::shared_ptr<const std::uint8_t> fetched(const std::uint8_t* onDevice, Count bytes) const {
    auto onHost = hostMemory().take<std::uint8_t>(bytes);
    copyAndWait(onHost.get(), onDevice, bytes);
    return onHost;
  }

  // Every right launch has the same marks, so those need no copy.
  std::shared_ptr<const std::uint8_t> rightMarks(Count elements) const {
    const std::scoped_lock lock(mutex_);
    if (elements > rightElements_) {
      rightMarks_ = filledPlane(elements, kWritten);
      rightElements_ = elements;
    }
    return rightMarks_;
  }

  // Returns where each thread's records start, on the device.
  std::shared_ptr<std::uint32_t> countRecords(Trace& trace, KernelArguments arguments) const {
    auto onDevice = device_->take<std::uint32_t>(trace.threads + 1);
    const auto onHost = hostMemory().take<std::uint32_t>(trace.threads + 1);
    arguments.firstRecord = onDevice.get();
    queueKernel(module_.kernel(arguments.depth > 1 ? "countVolume" : "countImage"), {trace.grid, trace.block},
                arguments);
    copyAndWait(onHost.get(), onDevice.get(), trace.threads);
    adoptRecordCounts(trace, onHost);
    copyAndWait(onDevice.get(), onHost.get(), trace.threads + 1);
    return onDevice;
  }

  Task<Done> record(Trace& trace, KernelArguments arguments, const std::stop_token& /*stop*/) const override {
    const Count elements = trace.scene.elements();
    const Count markBytes = ceilDivide(elements, 4) * 4;
    const auto starts = arguments.coords == Coords::stride ? countRecords(trace, arguments) : nullptr;
    // All memory is taken before work is queued, so running out of it leaves nothing in flight.
    const auto input = uploaded(trace.buffers[kInputBuffer].values, elements);
    const auto output = device_->take<std::uint8_t>(elements);
    const auto marks = device_->take<std::uint8_t>(markBytes);
    const auto records = device_->take<Record>(trace.records);
    const auto partials = device_->take<Tally>(kPartialTallies);
    const auto hostOutput = hostMemory().take<std::uint8_t>(elements);
    const auto oddMarks = device_->take<std::uint32_t>(1);
    const auto hostOddMarks = hostMemory().take<std::uint32_t>(1);
    const auto hostPartials = hostMemory().take<Tally>(kPartialTallies);
    arguments.input = input.get();
    arguments.output = output.get();
    arguments.marks = marks.get();
    arguments.records = records.get();
    arguments.firstRecord = starts.get();

    queueFill(output.get(), kUntouchedOutput, elements);
    queueFill(marks.get(), 0, markBytes);
    queueKernel(module_.kernel(arguments.depth > 1 ? "recordVolume" : "recordImage"), {trace.grid, trace.block},
                arguments);
    queueKernel(module_.kernel("tally"), {{kPartialTallies}, {kTallyBlock}}, static_cast<std::uint32_t>(trace.threads),
                arguments, partials.get());
    queueFill(oddMarks.get(), 0, sizeof(std::uint32_t));
    queueKernel(module_.kernel("findOddMarks"), {{kPartialTallies}, {kTallyBlock}}, marks.get(),
                static_cast<std::uint32_t>(elements), oddMarks.get());
    queueCopy(hostOutput.get(), output.get(), elements);
    queueCopy(hostOddMarks.get(), oddMarks.get(), 1);
    queueCopy(hostPartials.get(), partials.get(), kPartialTallies);
    finishQueue();

    for (const Tally& partial : std::span(hostPartials.get(), kPartialTallies)) trace.tally.merge(partial);
    trace.buffers[kOutputBuffer].values = hostOutput;
    const bool isRight = *hostOddMarks == 0;
    trace.recording = std::make_shared<DeviceRecords>(isRight ? rightMarks(elements) : fetched(marks.get(), elements),
                                                      isRight, records);
    co_return Done();
  }

  CudaModule module_ = CudaModule::builtIn("cuda_launches");
  std::shared_ptr<MemoryPool> device_ = deviceMemory();
  mutable std::mutex mutex_;
  mutable std::weak_ptr<const std::uint8_t> lastInput_;
  mutable std::shared_ptr<const std::uint8_t> lastUpload_;
  mutable std::shared_ptr<const std::uint8_t> rightMarks_;
  mutable Count rightElements_ = 0;
};

}  // namespace

std::unique_ptr<Engine> makeCudaEngine() { return std::make_unique<CudaEngine>(); }

std::vector<std::string> describeCudaDevices() {
  std::vector<std::string> lines(gpuCount());
  for (int gpu = 0; gpu < std::ssize(lines); ++gpu) {
    lines[gpu] = fmt::format("{}, compute capability {}.{}, {} SMs, {} MiB", gpuName(gpu),
                             gpuAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu),
                             gpuAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu),
                             gpuAttribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu), gpuMemoryBytes(gpu) >> 20);
  }
  return lines;
}

}  // namespace gridlens
