#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "app/engine/cuda_memory.h"
#include "app/engine/cuda_module.h"
#include "app/engine/cuda_timer.h"
#include "app/engine/ptx_gpu.h"
#include "app/ptx/syntax.h"

namespace gridlens::ptx {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds kLongestRun(20);

// The driver's own vprintf writes to our standard output, in the middle of a report. The CPU's run has the text.
constexpr const char* kSilentPrintf = R"(.version 6.0
.target sm_50
.address_size 64
.visible .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments) {
  st.param.b32 [count], 0;
  ret;
})";

CudaModule loadModule(const CheckedLaunch& checked) {
  const bool prints = std::ranges::any_of(checked.launch.module.syntax->functions, [](const Function& function) {
    return function.name == "vprintf" && !function.defined;
  });
  return prints ? CudaModule::linked({checked.text, kSilentPrintf}) : CudaModule::fromPtx(checked.text);
}

void waitForKernel(Seconds limit) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  while (GRIDLENS_TRY_CUDA(cuStreamQuery, CU_STREAM_PER_THREAD) == CUDA_ERROR_NOT_READY) {
    if (Clock::now() - start > limit) {
      abandonGpu();
      throw EngineFailure(
          "The launch ended on the CPU, but takes more than {0} s on the GPU."_t(fmt::to_string(limit.count())));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  finishQueue();
}

// The GPU's counterparts of a launch's allocations.
class GpuMemory {
 public:
  GpuMemory(const CheckedLaunch& checked, const CudaModule& module) : checked_(checked) {
    const std::vector<Variable>& variables = checked.launch.module.variables;
    const std::vector<Allocation>& all = checked.before.allocations;
    const std::shared_ptr<MemoryPool> pool = deviceMemory();
    for (const Allocation& buffer : std::span(all).first(all.size() - variables.size())) {
      starts_.push_back(buffers_.emplace_back(pool->take<std::uint8_t>(std::max<std::int64_t>(buffer.size, 1))).get());
      copyAndWait(starts_.back(), buffer.data.get(), buffer.size);
    }
    // The driver has given the variables their initial values.
    for (const Variable& variable : variables) starts_.push_back(module.variable(variable.name).data());
    for (const auto& [name, bytes] : checked.launch.constants) {
      const std::span<std::uint8_t> constant = module.variable(name);
      copyAndWait(constant.data(), bytes.data(), std::min(std::ssize(bytes), std::ssize(constant)));
    }
  }

  // Gives what queues copies that put the memory back as it is now.
  std::function<void()> snapshot() const {
    std::vector<std::shared_ptr<std::uint8_t>> copies(starts_.size());
    const auto sizeOf = [this](std::size_t i) { return starts_[i] ? checked_.after.allocations[i].size : 0; };
    for (std::size_t i = 0; i < starts_.size(); ++i) {
      copies[i] = deviceMemory()->take<std::uint8_t>(std::max<std::int64_t>(sizeOf(i), 1));
      queueCopy(copies[i].get(), starts_[i], sizeOf(i));
    }
    return [this, copies, sizeOf] {
      for (std::size_t i = 0; i < starts_.size(); ++i) queueCopy(starts_[i], copies[i].get(), sizeOf(i));
    };
  }

  Bytes parameters() const {
    Bytes bytes = checked_.launch.parameters;
    for (const auto [offset, buffer] : checked_.pointers) {
      const Word address = devicePointer(starts_.at(buffer));
      std::memcpy(&bytes.at(offset), &address, sizeof address);
    }
    return bytes;
  }

  Device download() const {
    Device device;
    for (std::size_t i = 0; i < starts_.size(); ++i) {
      const Allocation& onCpu = checked_.after.allocations[i];
      const Allocation& own = device.allocate(onCpu.size);
      if (starts_[i]) {
        copyAndWait(own.data.get(), starts_[i], own.size);
        restorePointers(own, onCpu);
      } else {
        std::ranges::copy(onCpu.bytes(), own.data.get());  // the driver has dropped a variable that nothing uses
      }
    }
    restoreRelocations(device);
    return device;
  }

 private:
  // The GPU's address for one of the CPU's, if that is in an allocation or at its end.
  std::optional<Word> translated(Word address) const {
    const std::vector<Allocation>& all = checked_.after.allocations;
    if (address < all.front().address || address > all.back().address + all.back().size) return std::nullopt;
    const std::size_t number = checked_.after.nearest(address);
    const Word offset = address - all[number].address;
    if (offset > static_cast<Word>(all[number].size)) return std::nullopt;
    return devicePointer(starts_[number]) + offset;
  }

  // Two stored pointers to one element are the same result, though their bits differ.
  void restorePointers(const Allocation& own, const Allocation& onCpu) const {
    for (std::int64_t at = 0; at + std::int64_t{sizeof(Word)} <= own.size; at += sizeof(Word)) {
      Word cpuWord = 0;
      Word gpuWord = 0;
      std::memcpy(&cpuWord, onCpu.data.get() + at, sizeof(Word));
      std::memcpy(&gpuWord, own.data.get() + at, sizeof(Word));
      if (translated(cpuWord) == gpuWord) std::memcpy(own.data.get() + at, &cpuWord, sizeof(Word));
    }
  }

  // An initialiser may also hold the address of a function or a string, which cannot be translated.
  void restoreRelocations(const Device& device) const {
    for (const Declaration& declared : checked_.launch.module.syntax->declarations) {
      if (!declared.recordedAs) continue;
      const std::size_t number = buffers_.size() + *declared.recordedAs;
      for (const Relocation& address : declared.relocations) {
        std::memcpy(device.allocations[number].data.get() + address.offset,
                    checked_.after.allocations[number].data.get() + address.offset, address.bytes);
      }
    }
  }

  const CheckedLaunch& checked_;
  std::vector<std::shared_ptr<std::uint8_t>> buffers_;
  std::vector<std::uint8_t*> starts_;
};

}  // namespace

GpuResult runOnGpu(const CheckedLaunch& checked) {
  const Launch& launch = checked.launch;
  const Entry& entry = launch.module.entries[launch.entry];
  // Loaded for each launch, so that its variables start afresh. The driver keeps what it has compiled.
  const CudaModule module = loadModule(checked);
  const GpuMemory memory(checked, module);
  Bytes parameters = memory.parameters();
  std::vector<void*> each;
  each.reserve(entry.parameters.size());
  for (const Parameter& parameter : entry.parameters) each.push_back(parameters.data() + parameter.offset);

  CUfunction kernel = module.kernel(entry.name.c_str());
  allowSharedMemory(kernel, static_cast<int>(launch.dynamicSharedBytes));
  const std::function<void()> restore = memory.snapshot();
  const auto queue = [&] {
    GRIDLENS_CUDA(cuLaunchKernel, kernel, launch.grid[0], launch.grid[1], launch.grid[2], launch.block[0],
                  launch.block[1], launch.block[2], launch.dynamicSharedBytes, CU_STREAM_PER_THREAD, each.data(),
                  nullptr);
  };
  queue();
  waitForKernel(launch.limits.time.value_or(kLongestRun));
  GpuResult result{memory.download()};
  // Only the checked input is known to be safe, so each timed launch starts from it.
  const GpuTimer timer;
  const double bareEvents = timer.medianMicroseconds([] {});
  result.milliseconds = std::max(0.0, timer.medianMicroseconds(queue, restore) - bareEvents) / 1000;
  return result;
}

}  // namespace gridlens::ptx
