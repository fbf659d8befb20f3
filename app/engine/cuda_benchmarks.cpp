#include <chrono>

#include "app/base/text.h"
#include "app/engine/benchmarks.h"
#include "app/engine/cuda_memory.h"
#include "app/engine/cuda_module.h"
#include "app/engine/cuda_timer.h"
#include "app/engine/probe.h"
#include "app/model/scene.h"
#include "kernels/cuda_benchmarks.h"

namespace gridlens {
namespace {

using ptx::WorkKind;

constexpr unsigned kThreads = 256;
constexpr unsigned kLine = 128;
constexpr unsigned kWordsPerLine = 32;
constexpr unsigned kLargeBytes = 1U << 29;  // far more than any L2 cache holds
constexpr LaunchShape kOneThread{{1, 1, 1}, {1, 1, 1}};
constexpr LaunchShape kOneWarp{{1, 1, 1}, {32, 1, 1}};

LaunchShape shapeOfBlocks(unsigned blocks, unsigned threads = kThreads) { return {{blocks, 1, 1}, {threads, 1, 1}}; }

double hostMicroseconds(const std::function<void()>& work) {
  return medianOfRuns([&] {
    finishQueue();
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  });
}

class Benchmarks {
 public:
  GpuModel run() {
    const GpuFacts facts = askGpu({});
    gpu_ = {.title = replaceAll(gpuName(), "NVIDIA ", ""),
            .source = FigureSource::measured,
            .origin = "gridlens bench --gpu-file, on the " + gpuName(),
            .sm = facts.sm,
            .multiprocessors = static_cast<double>(facts.multiprocessors)};
    full_ = shapeOfBlocks(static_cast<unsigned>(facts.multiprocessors * facts.sm.threads / kThreads));
    queueFill(data_, 0, kLargeBytes);
    measureClock();
    measureLaunches();
    measureInstructions();
    measureSharedMemory();
    measureBandwidths();
    measureAtomics();
    measureLatencies();
    measureCopies();
    return gpu_;
  }

 private:
  // Meanwhile the host queues what is to be timed, so that its speed plays no part.
  void holdUpStream() const { queueKernel(module_.kernel("countCycles"), kOneThread, 3'000'000LL); }

  // What one more of something takes, whatever it costs to begin and to end.
  double nanosecondsOfEach(int count, const std::function<void(int)>& queue) const {
    const auto timeOf = [&](int times) {
      return timer_.medianMicroseconds([&] { queue(times); }, [&] { holdUpStream(); });
    };
    const double once = timeOf(count);
    return std::max(1e-6, 1000 * (timeOf(3 * count) - once) / (2 * count));
  }

  template <class... Values>
  double nanosecondsOfTurn(const std::string& name, const LaunchShape& shape, int turns, Values... values) const {
    CUfunction kernel = module_.kernel(name.c_str());
    return nanosecondsOfEach(turns, [&](int times) { queueKernel(kernel, shape, data_, values..., times); });
  }

  template <class... Values>
  double nanosecondsOfLaunch(const char* name, const LaunchShape& shape, int launches, Values... values) const {
    CUfunction kernel = module_.kernel(name);
    return nanosecondsOfEach(launches, [&](int times) {
      for (int i = 0; i < times; ++i) queueKernel(kernel, shape, values...);
    });
  }

  double latencyOfStep(const std::string& name, const LaunchShape& shape = kOneWarp, int turns = 256) const {
    return nanosecondsOfTurn(name, shape, turns) * gpu_.gigahertz / kStepsPerTurn;
  }

  // The cycles of an SM for one warp's step, when the GPU is full.
  template <class... Values>
  double cyclesOfStep(const std::string& name, Values... values) const {
    const double warpsPerSm = static_cast<double>(gpu_.sm.threads) / kWarpSize;
    return nanosecondsOfTurn(name, full_, 64, values...) * gpu_.gigahertz / kStepsPerTurn / warpsPerSm;
  }

  // It takes long enough to bring the GPU up to speed.
  void measureClock() {
    CUfunction kernel = module_.kernel("countCycles");
    gpu_.gigahertz =
        1 / nanosecondsOfEach(20'000'000, [&](long long cycles) { queueKernel(kernel, kOneThread, cycles); });
  }

  void measureLaunches() {
    constexpr int kLaunches = 100;
    CUfunction nothing = module_.kernel("doNothing");
    const auto launch = [&](const LaunchShape& shape) { queueKernel(nothing, shape, 0); };
    gpu_.launchUs = nanosecondsOfLaunch("doNothing", kOneWarp, kLaunches, 0) / 1000;
    gpu_.callUs = hostMicroseconds([&] {
                    for (int i = 0; i < kLaunches; ++i) launch(kOneWarp);
                  }) /
                  kLaunches;
    gpu_.eventUs = timer_.medianMicroseconds([] {});
    const double roundTrip = hostMicroseconds([&] {
      launch(kOneWarp);
      finishQueue();
    });
    gpu_.waitUs = std::max(0.01, roundTrip - gpu_.callUs - gpu_.launchUs);
    gpu_.blockNs = nanosecondsOfEach(100'000, [&](int blocks) { launch(shapeOfBlocks(blocks, kWarpSize)); });
    // With all of an SM's shared memory, each block has to wait for the one before.
    LaunchShape alone = shapeOfBlocks(0);
    alone.sharedBytes = gpuAttribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    allowSharedMemory(nothing, static_cast<int>(alone.sharedBytes));
    gpu_.blockLatency = gpu_.gigahertz * nanosecondsOfEach(200, [&](int waves) {
                          alone.grid.x = static_cast<unsigned>(waves * gpu_.multiprocessors);
                          launch(alone);
                        });
  }

  void measureInstructions() {
#define GRIDLENS_NAME(kind, key) #kind,
    constexpr std::array kNames{GRIDLENS_WORK_KINDS(GRIDLENS_NAME)};
#undef GRIDLENS_NAME
    for (std::size_t i = 0; i < kNames.size(); ++i) {
      const auto kind = static_cast<WorkKind>(i);
      if (kind == WorkKind::branch) continue;
      const double inStep = kind == WorkKind::library ? 3 : kind == WorkKind::sum ? 2 : 1;
      const LaunchShape waiting = kind == WorkKind::barrier ? shapeOfBlocks(1) : kOneWarp;
      gpu_.timings[i] = {cyclesOfStep(std::string("rate_") + kNames[i]) / kRateChains / inStep,
                         latencyOfStep(std::string("latency_") + kNames[i], waiting) / inStep};
    }
    const GpuModel::Timing sum = gpu_.timingOf(WorkKind::sum);
    gpu_.timings[static_cast<std::size_t>(WorkKind::branch)] = {
        std::max(sum.cycles, cyclesOfStep("bareLoop") - 2 * sum.cycles),
        std::max(sum.latency, latencyOfStep("bareLoop") - 2 * sum.latency)};
    constexpr double kFlopsOfProduct = 2 * 16 * 16 * 16;
    gpu_.tensorTeraflops = gpu_.sm.number() < 70 ? gpu_.peakGigaflops(WorkKind::single) / 1000
                                                 : kFlopsOfProduct * gpu_.multiprocessors * gpu_.gigahertz /
                                                       cyclesOfStep("tensorProducts") / 1000;
  }

  void measureSharedMemory() {
    constexpr double kLanesAtOneAddress = 4;
    gpu_.sharedPassCycles = cyclesOfStep("loadShared");
    gpu_.sharedVectorCycles = cyclesOfStep("loadSharedVector");
    gpu_.sharedLatency = latencyOfStep("chaseShared");
    gpu_.sharedAtomicCycles = cyclesOfStep("addInShared") / kLanesAtOneAddress;
    gpu_.sharedFloatAtomicCycles = cyclesOfStep("addFloatsInShared");
    gpu_.sharedFloatAtomicLatency = latencyOfStep("addToSharedFloat", shapeOfBlocks(1), 1) / kThreads;
    gpu_.l1RequestCycles = cyclesOfStep("loadFromL1", 1U);
    gpu_.l1LineCycles = cyclesOfStep("loadFromL1", kWordsPerLine) / kWarpSize;
  }

  void measureBandwidths() {
    constexpr unsigned kVector = 16;
    constexpr unsigned kHalf = kLargeBytes / 2;
    gpu_.dramRate = kLargeBytes / nanosecondsOfLaunch("copyVectors", shapeOfBlocks(kHalf / kVector / kThreads), 2,
                                                      data_, data_ + kHalf);
    gpu_.dramPairRate =
        double{kLargeBytes} / kLine / nanosecondsOfTurn("loadWords", full_, 1, kLargeBytes / kLine, kWordsPerLine);

    const auto cacheBytes = static_cast<unsigned>(gpuAttribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE));
    const unsigned bytes = cacheBytes / 4;
    const unsigned lines = bytes / kLine;
    gpu_.l2LoadRate = bytes / nanosecondsOfTurn("loadVectors", full_, 32, bytes / kVector);
    gpu_.l2RateOfOneSm = bytes / nanosecondsOfTurn("loadVectors", shapeOfBlocks(1, 1024), 2, bytes / kVector);
    gpu_.l2LoadLineRate = lines / nanosecondsOfTurn("loadWords", full_, 64, lines, kWordsPerLine);
    gpu_.l2StoreRate = bytes / nanosecondsOfTurn("storeWords", full_, 32, bytes / 4, 1U);
    gpu_.l2StoreLineRate = lines / nanosecondsOfTurn("storeWords", full_, 64, lines, kWordsPerLine);

    // The most that launch after launch reads at nearer the cache's speed than DRAM's.
    unsigned usable = bytes;
    for (unsigned tried = 2 * bytes; tried <= cacheBytes; tried += cacheBytes / 16) {
      const double time =
          nanosecondsOfLaunch("loadVectors", full_, 8, data_, tried / kVector, 1) - 1000 * gpu_.launchUs;
      if (2 * tried / time > gpu_.l2LoadRate + gpu_.dramRate) usable = tried;
    }
    gpu_.l2Megabytes = usable / 1e6;
  }

  void measureAtomics() {
    constexpr unsigned kWordsPerSector = 8;
    constexpr unsigned kSpread = (1 << 18) - 1;
    const double threads = static_cast<double>(full_.grid.x) * kThreads;
    gpu_.atomicIntegerNs = nanosecondsOfTurn("addToInteger", full_, 1, 0U) / threads;
    gpu_.atomicFloatNs = nanosecondsOfTurn("addInGlobal", full_, 1, 0U, 0U) / threads;
    gpu_.atomicLineNs = nanosecondsOfTurn("addInGlobal", full_, 4, 1U, kWordsPerLine - 1) / threads * kWarpSize;
    constexpr unsigned kLines = 8;
    const double amongLines =
        nanosecondsOfTurn("addInGlobal", full_, 4, 1U, kLines * kWordsPerLine - 1) / threads * kWarpSize;
    gpu_.atomicLinesInTurn = std::max(1.0, std::round(kLines * amongLines / gpu_.atomicLineNs));
    gpu_.atomicRate = threads / nanosecondsOfTurn("addInGlobal", full_, 16, kWordsPerLine + kWordsPerSector, kSpread);
  }

  double latencyInRing(unsigned bytes, bool isWarm) const {
    queueKernel(module_.kernel("linkLines"), full_, data_, bytes / kLine);
    const int turnsOfRing = static_cast<int>(bytes / kLine / kStepsPerTurn);
    return latencyOfStep("chase", kOneThread, isWarm ? turnsOfRing : 64);
  }

  void measureLatencies() {
    constexpr unsigned kStep = 8 << 10;
    gpu_.l1Latency = latencyInRing(2 * kStep, true);
    gpu_.l2Latency = latencyInRing(1 << 20, true);
    gpu_.dramLatency = latencyInRing(kLargeBytes, false);
    unsigned usable = 2 * kStep;
    while (usable < 1 << 19 && 2 * latencyInRing(usable + kStep, true) < gpu_.l1Latency + gpu_.l2Latency)
      usable += kStep;
    gpu_.l1Kilobytes = usable / 1e3;
  }

  void measureCopies() {
    constexpr int kBytes = 8 << 20;
    const std::shared_ptr<std::uint8_t> pinned = pinnedMemory()->take<std::uint8_t>(Count{3} * kBytes);
    std::vector<std::uint8_t> pageable(std::size_t{3} * kBytes, 1);
    const auto rateOf = [&](std::uint8_t* to, const std::uint8_t* from) {
      return 1 / nanosecondsOfEach(kBytes, [&](int bytes) { queueCopy(to, from, bytes); });
    };
    gpu_.pinnedInRate = rateOf(data_, pinned.get());
    gpu_.pinnedOutRate = rateOf(pinned.get(), data_);
    gpu_.pageableInRate = rateOf(data_, pageable.data());
    gpu_.pageableOutRate = rateOf(pageable.data(), data_);
    gpu_.copyUs = nanosecondsOfEach(50,
                                    [&](int copies) {
                                      for (int i = 0; i < copies; ++i) queueCopy(pinned.get(), data_, 4);
                                    }) /
                  1000;
  }

  const CudaModule module_ = CudaModule::builtIn("cuda_benchmarks");
  const GpuTimer timer_;
  const std::shared_ptr<std::uint8_t> memory_ = deviceMemory()->take<std::uint8_t>(kLargeBytes);
  std::uint8_t* const data_ = memory_.get();
  LaunchShape full_;  // as many blocks as the GPU holds
  GpuModel gpu_;
};

}  // namespace

GpuModel measureGpu() { return Benchmarks().run(); }

}  // namespace gridlens
