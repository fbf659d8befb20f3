#include "app/ptx/cpu/run.h"

#include <algorithm>

#include "app/base/parallel.h"
#include "app/ptx/cpu/replay.h"

namespace gridlens::ptx {
namespace {

using Clock = std::chrono::steady_clock;

// A launch of up to this many threads stays on one core, where even its races end the same way each time.
constexpr std::int64_t kThreadsPerPiece = 4096;
constexpr std::chrono::milliseconds kSlice(25);
constexpr std::uint64_t kStepsBetweenLooks = 1 << 14;

// The blocks of one launch, handed out to the cores in order.
class Grid {
 public:
  Grid(const Setup& setup, Replay& replay, const MakeObservers& makeObservers)
      : setup_(setup),
        replay_(replay),
        blocksPerPiece_(
            setup.launch.isCooperative() ? 1 : std::max<std::int64_t>(kThreadsPerPiece / setup.threadsPerBlock, 1)) {
    cores_.resize(std::min<std::int64_t>(setup.runsOnOneCore ? 1 : coreCount(),
                                         (setup.blocks + blocksPerPiece_ - 1) / blocksPerPiece_));
    // Blocks that wait for each other need an interpreter each, and take turns on the real cores.
    if (setup.launch.isCooperative()) cores_.resize(setup.blocks);
    for (Core& core : cores_) {
      Observers observers = makeObservers();
      observers.push_back(replay.observer());
      core.interpreter =
          std::make_unique<Interpreter>(setup, replay.plan(), setup.device, std::move(observers), printsMade_);
    }
  }

  bool isOver() const { return outOfSteps_ || blocksDone_ == setup_.blocks; }
  double done() const { return static_cast<double>(blocksDone_) / static_cast<double>(setup_.blocks); }

  void runSlice(const std::stop_token& stop) {
    parallelFor(std::ssize(cores_), 1, [&](std::int64_t core, std::int64_t /*end*/) { runSlice(cores_[core]); }, stop);
  }

  Result finish() {
    FaultSites faults;
    std::vector<PrintCall> prints;
    for (Core& core : cores_) {
      Interpreter& interpreter = *core.interpreter;
      if (core.midBlock) endBlock(core, FaultKind::timeLimit);
      interpreter.finishObservers();
      for (std::size_t kind = 0; kind < kFaultKinds; ++kind) faults[kind].merge(interpreter.faults()[kind]);
      prints.insert(prints.end(), interpreter.prints().begin(), interpreter.prints().end());
    }
    // The other cores were only stopped along with the one that ran out of steps.
    FaultSite& late = faults[static_cast<std::size_t>(FaultKind::timeLimit)];
    if (isOver()) late = {};
    if (!isOver() && late.threadAndInstruction == FaultSite::kNone) late.threadAndInstruction = 0;
    return setup_.finish(faults, std::move(prints), printsMade_ > kMostPrints);
  }

 private:
  struct Core {
    std::unique_ptr<Interpreter> interpreter;
    std::int64_t block = 0;
    std::int64_t endOfPiece = 0;
    bool midBlock = false;
  };

  void endBlock(Core& core, FaultKind ifUnfinished) {
    core.interpreter->end(ifUnfinished);
    replay_.noteBlock(core.block++, core.interpreter->steps(), ifUnfinished == FaultKind::deadlock);
    core.midBlock = false;
  }

  void runSlice(Core& core) {
    Interpreter& interpreter = *core.interpreter;
    const Clock::time_point end = Clock::now() + kSlice;
    std::int64_t blocks = 0;
    for (std::uint64_t unwatched = 0; !outOfSteps_;) {
      if (unwatched >= kStepsBetweenLooks) {
        if (Clock::now() >= end || setup_.launch.isCooperative()) break;
        unwatched = 0;
      }
      if (core.block == core.endOfPiece) {
        const std::int64_t first = nextBlock_.fetch_add(blocksPerPiece_);
        if (first >= setup_.blocks) break;
        core.block = first;
        core.endOfPiece = std::min(first + blocksPerPiece_, setup_.blocks);
      }
      if (!std::exchange(core.midBlock, true)) interpreter.start(core.block);
      const std::uint64_t before = interpreter.steps();
      const Interpreter::Status status = interpreter.run(kStepsBetweenLooks);
      unwatched += interpreter.steps() - before + kLanes;
      if (status == Interpreter::Status::running) continue;
      if (status == Interpreter::Status::outOfSteps) outOfSteps_ = true;
      endBlock(core, status == Interpreter::Status::ended ? FaultKind::deadlock : FaultKind::stepLimit);
      ++blocks;
    }
    blocksDone_ += blocks;
  }

  const Setup& setup_;
  Replay& replay_;
  const std::int64_t blocksPerPiece_;
  std::vector<Core> cores_;
  std::atomic<std::int64_t> nextBlock_ = 0;
  std::atomic<std::int64_t> blocksDone_ = 0;
  std::atomic<std::uint32_t> printsMade_ = 0;
  std::atomic<bool> outOfSteps_ = false;
};

}  // namespace

Task<Result> runOnCpu(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, std::stop_token stop) {
  const auto replay = std::make_shared<Replay>(setup);
  Grid grid(*setup, *replay, makeObservers);
  const auto& limit = setup->launch.limits.time;
  for (const Clock::time_point start = Clock::now();;) {
    grid.runSlice(stop);
    if (grid.isOver() || (limit && Clock::now() - start >= *limit)) break;
    co_yield launchProgress(grid.done());
  }
  Result result = grid.finish();
  result.accesses = replay;
  co_return result;
}

}  // namespace gridlens::ptx
