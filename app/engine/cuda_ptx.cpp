#include <algorithm>
#include <chrono>
#include <list>
#include <semaphore>
#include <thread>

#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/engine/cuda_memory.h"
#include "app/engine/cuda_module.h"
#include "app/engine/engine.h"
#include "app/engine/ptx_gpu.h"
#include "app/ptx/access_log.h"
#include "app/ptx/instrument.h"

namespace gridlens::ptx {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestRun = 20s;
constexpr std::size_t kModulesKept = 8;
constexpr std::size_t kMostParameters = 12;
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
    makeCudaEngine();  // says why, if there is no GPU
    cudaDeviceProp properties{};
    GRIDLENS_CUDA(cudaGetDeviceProperties(&properties, 0));
    capability_ = 10 * properties.major + properties.minor;
    if (capability_ < 70) throw EngineFailure("Your own kernels need a GPU of compute capability 7.0 or later."_t);
    GRIDLENS_CUDA(cudaStreamCreateWithFlags(&sideStream, cudaStreamNonBlocking));
  }

  Compiled& compile(const Setup& setup) {
    std::string text = instrument(setup.program, setup.device.allocations.size(), capability_);
    const auto known = std::ranges::find(compiled_, text, &Compiled::text);
    if (known != compiled_.end()) {
      compiled_.splice(compiled_.begin(), compiled_, known);
    } else {
      CudaModule module(text);
      compiled_.push_front({std::move(text), std::move(module)});
      if (compiled_.size() > kModulesKept) compiled_.pop_back();
    }
    return compiled_.front();
  }

  std::binary_semaphore turn{1};  // not a mutex, since a launch holds it while it pauses
  std::shared_ptr<MemoryPool> device = deviceMemory();
  std::shared_ptr<MemoryPool> host = pinnedMemory();
  cudaStream_t sideStream = nullptr;  // reaches the control block while the kernel runs

 private:
  int capability_ = 0;
  std::list<Compiled> compiled_;  // the latest first
};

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
    cudaMemcpyAsync(at(offsetof(Control, halt)), &halt, sizeof halt, cudaMemcpyDefault, gpu_.sideStream);
    cudaStreamSynchronize(gpu_.sideStream);
    cudaStreamSynchronize(cudaStreamPerThread);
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
    GRIDLENS_CUDA(cudaMemsetAsync(at(countsAt_), 0, (setup_.threads + 1) * sizeof(std::uint32_t), cudaStreamPerThread));

    // In the order of the entry's parameters in assets/ptx/fragments.ptx.
    std::array pointers{at(0), at(tableAt_), at(constantsAt_), at(logAt_), at(ownersAt_), at(countsAt_), at(printsAt_)};
    std::array numbers{capacity_, std::min(launch_.limits.loggedAccesses, kLargestLimit),
                       static_cast<std::uint32_t>(std::min<Word>(launch_.limits.steps, kLargestLimit)),
                       setup_.sharedBytes, launch_.dynamicSharedBytes};
    std::vector<void*> parameters;
    parameters.reserve(kMostParameters);
    for (void*& pointer : pointers) parameters.push_back(static_cast<void*>(&pointer));
    for (std::uint32_t& number : numbers) parameters.push_back(&number);
    module.launch("instrumented", launch_.grid, launch_.block, setup_.sharedBytes, parameters);
  }

  static bool isRunning() { return cudaStreamQuery(cudaStreamPerThread) == cudaErrorNotReady; }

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
    std::uint32_t total = 0;
    for (std::uint32_t& start : starts) total += std::min(std::exchange(start, total), most);

    const auto sorted = gpu_.device->take<Access>(total);
    const auto accesses = gpu_.host->take<Access>(total);
    upload(countsAt_, starts);
    std::uint32_t logged = std::min(control_.records, capacity_);
    std::array<void*, 4> pointers{at(logAt_), at(ownersAt_), at(countsAt_), sorted.get()};
    std::vector<void*> parameters;
    parameters.reserve(kMostParameters);
    for (void*& pointer : pointers) parameters.push_back(static_cast<void*>(&pointer));
    parameters.push_back(&logged);
    module.launch("sortRecords", {logged / 256 + 1, 1, 1}, {256, 1, 1}, 0, parameters);
    queueCopy(accesses.get(), sorted.get(), total, cudaMemcpyDeviceToHost);
    finishQueue();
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
    if (!values.empty())
      queueCopy(static_cast<std::remove_const_t<T>*>(at(offset)), values.data(), std::ssize(values),
                cudaMemcpyHostToDevice);
  }

  template <class T>
  void download(std::span<T> values, std::size_t offset) const {
    if (!values.empty())
      queueCopy(values.data(), static_cast<T*>(at(offset)), std::ssize(values), cudaMemcpyDeviceToHost);
  }

  void copyAside(void* to, const void* from) const {
    GRIDLENS_CUDA(cudaMemcpyAsync(to, from, sizeof(std::uint32_t), cudaMemcpyDefault, gpu_.sideStream));
    GRIDLENS_CUDA(cudaStreamSynchronize(gpu_.sideStream));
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
  GRIDLENS_CUDA(cudaSetDevice(0));  // gives this thread the context that the driver's functions use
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
