#include <algorithm>
#include <chrono>
#include <list>
#include <numeric>
#include <semaphore>
#include <thread>

#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/engine/cuda_memory.h"
#include "app/engine/cuda_module.h"
#include "app/engine/ptx_gpu.h"
#include "app/ptx/access_log.h"
#include "app/ptx/instrument.h"

namespace gridlens::ptx {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestRun = 20s;
constexpr std::size_t kModulesKept = 8;
constexpr std::uint32_t kLargestLimit = 1U << 31;  // the kernel's counters run a little past their limits
constexpr std::uint32_t kSmallestLog = 1U << 20;
// After a limit, a thread keeps only its first accesses.
constexpr std::uint32_t kAccessesKeptAfterLimit = 1024;

struct Compiled {
  std::string text;
  CudaModule module;
  double recordsPerThread = 2;  // as the last launch found
};

// What stays from launch to launch.
class Gpu {
 public:
  Gpu() {
    capability_ = 10 * gpuAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                  gpuAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (capability_ < 70) throw EngineFailure("Your own kernels need a GPU of compute capability 7.0 or later."_t);
    GRIDLENS_CUDA(cuStreamCreate, &sideStream, CU_STREAM_NON_BLOCKING);
  }

  Compiled& compile(const Setup& setup) {
    std::string text = instrument(setup.program, setup.device.allocations.size(), capability_);
    const auto known = std::ranges::find(compiled_, text, &Compiled::text);
    if (known != compiled_.end()) {
      compiled_.splice(compiled_.begin(), compiled_, known);
    } else {
      CudaModule module = CudaModule::fromPtx(text);
      compiled_.push_front({std::move(text), std::move(module)});
      if (compiled_.size() > kModulesKept) compiled_.pop_back();
    }
    return compiled_.front();
  }

  std::binary_semaphore turn{1};  // not a mutex, since a launch holds it while it pauses
  std::shared_ptr<MemoryPool> device = deviceMemory();
  std::shared_ptr<MemoryPool> host = pinnedMemory();
  CUstream sideStream = nullptr;  // reaches the control block while the kernel runs

 private:
  int capability_ = 0;
  std::list<Compiled> compiled_;  // the latest first
};

// A prefix sum on all cores, in which no count is taken for more than `most`. Returns the total.
std::uint32_t turnCountsIntoStarts(std::span<std::uint32_t> counts, std::uint32_t most) {
  constexpr Count kPiece = 1 << 16;
  std::vector<std::uint32_t> sums(counts.size() / kPiece + 2);
  parallelFor(std::ssize(counts), kPiece, [&](Count begin, Count end) {
    std::uint32_t sum = 0;
    for (std::uint32_t& count : counts.subspan(begin, end - begin)) sum += std::min(std::exchange(count, sum), most);
    sums[begin / kPiece + 1] = sum;
  });
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  parallelFor(std::ssize(counts), kPiece, [&](Count begin, Count end) {
    const std::uint32_t before = sums[begin / kPiece];
    for (std::uint32_t& start : counts.subspan(begin, end - begin)) start += before;
  });
  return sums.back();
}

// One try at a launch, with a log of a given size.
class Run {
 public:
  Run(Gpu& gpu, const Setup& setup, std::uint32_t capacity)
      : gpu_(gpu), launch_(setup.launch), setup_(setup), capacity_(capacity) {
    std::size_t bytes = 0;
    const auto reserve = [&](std::size_t size) { return std::exchange(bytes, bytes + roundUp(size + 1, 256)); };
    reserve(sizeof(Control));
    tableAt_ = reserve(setup.device.allocations.size() * sizeof(DeviceBuffer));
    constantsAt_ = reserve(setup.constants.size());
    printsAt_ = reserve(kMostPrints * sizeof(PrintCall));
    countsAt_ = reserve((setup.threads + 1) * sizeof(std::uint32_t));
    logAt_ = reserve(capacity * sizeof(Access));
    ownersAt_ = reserve(capacity * sizeof(RecordOwner));
    for (const Allocation& buffer : setup.device.allocations) buffersAt_.push_back(reserve(buffer.size));
    memory_ = gpu.device->take<std::uint8_t>(bytes);
  }

  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // The kernel must not outlive its memory. Should the device be lost, the next checked call reports it.
  ~Run() {
    if (!isRunning()) return;
    const Halt halt = Halt::quietly;
    GRIDLENS_TRY_CUDA(cuMemcpyAsync, devicePointer(at(offsetof(Control, halt))), devicePointer(&halt), sizeof halt,
                      gpu_.sideStream);
    GRIDLENS_TRY_CUDA(cuStreamSynchronize, gpu_.sideStream);
    GRIDLENS_TRY_CUDA(cuStreamSynchronize, CU_STREAM_PER_THREAD);
  }

  void start(const CudaModule& module) {
    std::vector<DeviceBuffer> table;
    for (std::size_t i = 0; i < buffersAt_.size(); ++i) {
      upload(buffersAt_[i], setup_.device.allocations[i].bytes());
      table.push_back({at(buffersAt_[i]), setup_.device.allocations[i].bytes().size()});
    }
    upload(0, std::span(&control_, 1));
    upload(tableAt_, std::span(table));
    upload(constantsAt_, std::span(setup_.constants));
    queueFill(at(countsAt_), 0, (setup_.threads + 1) * sizeof(std::uint32_t));

    CUfunction kernel = module.kernel("instrumented");
    allowSharedMemory(kernel, static_cast<int>(setup_.sharedBytes));
    const auto dim3 = [](const Extent& size) { return Dim3{size[0], size[1], size[2]}; };
    // In the order of the entry's parameters in assets/ptx/fragments.ptx.
    queueKernel(kernel, {dim3(launch_.grid), dim3(launch_.block), setup_.sharedBytes}, at(0), at(tableAt_),
                at(constantsAt_), at(logAt_), at(ownersAt_), at(countsAt_), at(printsAt_), capacity_,
                std::min(launch_.limits.loggedAccesses, kLargestLimit),
                static_cast<std::uint32_t>(std::min<Word>(launch_.limits.steps, kLargestLimit)), setup_.sharedBytes,
                launch_.dynamicSharedBytes);
  }

  static bool isRunning() { return GRIDLENS_TRY_CUDA(cuStreamQuery, CU_STREAM_PER_THREAD) == CUDA_ERROR_NOT_READY; }

  void halt(Halt why) const { copyAside(at(offsetof(Control, halt)), &why); }

  double done() const {
    std::uint32_t started = 0;
    copyAside(&started, at(offsetof(Control, blocksStarted)));
    return static_cast<double>(std::min<std::int64_t>(started, setup_.blocks - 1)) / static_cast<double>(setup_.blocks);
  }

  // Once the kernel has ended.
  const Control& control() {
    download(std::span(&control_, 1), 0);
    finishQueue();
    if (control_.halt == Halt::forTime) control_.faults[static_cast<std::size_t>(FaultKind::timeLimit)].merge({0, 0});
    return control_;
  }

  std::shared_ptr<const AccessLog> collectLog(const CudaModule& module, std::shared_ptr<const Setup> setup) {
    const auto first = gpu_.host->take<std::uint32_t>(setup_.threads + 1);
    const std::span starts(first.get(), setup_.threads + 1);
    download(starts, countsAt_);
    finishQueue();
    const std::uint32_t most = control_.halt == Halt::no ? UINT32_MAX : kAccessesKeptAfterLimit;
    const std::uint32_t total = turnCountsIntoStarts(starts, most);

    const auto sorted = gpu_.device->take<Access>(total);
    const auto accesses = gpu_.host->take<Access>(total);
    upload(countsAt_, starts);
    const std::uint32_t logged = std::min(control_.records, capacity_);
    queueKernel(module.kernel("sortRecords"), {{logged / 256 + 1}, {256}}, at(logAt_), at(ownersAt_), at(countsAt_),
                sorted.get(), logged);
    copyAndWait(accesses.get(), sorted.get(), total);
    return std::make_shared<AccessLog>(std::move(setup), first, accesses);
  }

  Result collectResult() {
    std::vector<PrintCall> prints(std::min(control_.prints, kMostPrints));
    download(std::span(prints), printsAt_);
    for (std::size_t i = 0; i < buffersAt_.size(); ++i) download(setup_.device.allocations[i].bytes(), buffersAt_[i]);
    finishQueue();
    return setup_.finish(control_.faults, std::move(prints), control_.prints > kMostPrints);
  }

 private:
  void* at(std::size_t offset) const { return memory_.get() + offset; }

  template <class T>
  void upload(std::size_t offset, std::span<T> values) const {
    queueCopy(static_cast<std::remove_const_t<T>*>(at(offset)), values.data(), std::ssize(values));
  }

  template <class T>
  void download(std::span<T> values, std::size_t offset) const {
    queueCopy(values.data(), static_cast<T*>(at(offset)), std::ssize(values));
  }

  void copyAside(void* to, const void* from) const {
    copyAndWait(static_cast<char*>(to), static_cast<const char*>(from), sizeof(std::uint32_t), gpu_.sideStream);
  }

  Gpu& gpu_;
  const Launch& launch_;
  const Setup& setup_;
  std::uint32_t capacity_;
  Control control_;
  std::shared_ptr<std::uint8_t> memory_;  // starts with the control block
  std::size_t tableAt_, constantsAt_, printsAt_, countsAt_, logAt_, ownersAt_;
  std::vector<std::size_t> buffersAt_;
};

EngineFailure tooLarge(const Phrase& why) {
  return EngineFailure(why.then("The CPU engine has no such limit: use --engine cpu, or a smaller size."_t));
}

}  // namespace

Task<Result> runOnGpu(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, std::stop_token stop) {
  static Gpu gpu;
  while (!gpu.turn.try_acquire_for(1ms)) {
    throwIfStopped(stop);
    co_yield launchProgress(0);
  }
  const std::unique_ptr<Gpu, void (*)(Gpu*)> turn(&gpu, [](Gpu* held) { held->turn.release(); });
  Compiled& compiled = gpu.compile(*setup);
  const Limits& limits = setup->launch.limits;
  const auto threads = static_cast<double>(setup->threads);
  const std::uint32_t largest = std::min(limits.loggedAccesses, kLargestLimit);
  // A launch that overflows its log tells how large the log must be, and runs again from the same start.
  for (;;) {
    const auto capacity = static_cast<std::uint32_t>(
        std::min<double>(1.25 * compiled.recordsPerThread * threads + kSmallestLog, largest));
    Run run(gpu, *setup, capacity);
    run.start(compiled.module);
    for (const auto start = std::chrono::steady_clock::now(); Run::isRunning();) {
      const auto elapsed = std::chrono::steady_clock::now() - start;
      if (elapsed < 5ms) continue;  // a sleep would be longer than most kernels
      throwIfStopped(stop);
      if (limits.time && elapsed > *limits.time) run.halt(Halt::forTime);
      if (!limits.time && elapsed > kLongestRun) {
        throw tooLarge("The launch takes more than {0} s on the GPU."_t(kLongestRun.count()));
      }
      co_yield launchProgress(run.done());
      std::this_thread::sleep_for(1ms);
    }
    const Control& control = run.control();
    if (control.halt == Halt::no) {
      if (control.records > largest) {
        throw tooLarge("The launch makes more than the {0} accesses that the CUDA engine can log."_t(grouped(largest)));
      }
      compiled.recordsPerThread = std::max(control.records / threads, 2.0);
      if (control.records > capacity) continue;
    }
    const std::shared_ptr<const AccessLog> log = run.collectLog(compiled.module, setup);
    Result result = run.collectResult();
    log->showTo(makeObservers, stop);
    result.accesses = log;
    co_return result;
  }
}

}  // namespace gridlens::ptx
