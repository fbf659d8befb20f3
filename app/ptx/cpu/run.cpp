#include "app/ptx/cpu/run.h"

#include <algorithm>

#include "app/base/parallel.h"
#include "app/ptx/cpu/replay.h"

namespace gridlens::ptx {
namespace {

using Clock = std::chrono::steady_clock;

// A launch of up to this many threads and steps stays on one core, where even its races end the same way each time.
constexpr std::int64_t kThreadsPerPiece = 4096;
constexpr std::uint64_t kStepsOnOneCore = 1 << 24;
constexpr std::chrono::milliseconds kSlice(25);
constexpr std::uint64_t kStepsBetweenLooks = 1 << 14;

constexpr std::int64_t kMostResidentThreads = kMostMultiprocessors * 2048;
constexpr std::size_t kMostResidentBlocks = kMostMultiprocessors * 32;
constexpr int kSlicesToSuspect = 8;
constexpr int kRepeatsToBeSure = 2;

// The blocks of one launch, handed out to the cores in order.
class Grid {
 public:
  Grid(const Setup& setup, Replay& replay, const MakeObservers& makeObservers)
      : setup_(setup),
        replay_(replay),
        makeObservers_(makeObservers),
        blocks_(setup.launch.onlyBlock ? 1 : setup.blocks),
        nextBlock_(setup.launch.onlyBlock.value_or(0)),
        endBlock_(nextBlock_ + blocks_),
        takesTurns_(setup.launch.isCooperative()),
        blocksPerPiece_(takesTurns_ ? 1 : std::max<std::int64_t>(kThreadsPerPiece / setup.threadsPerBlock, 1)) {
    const std::int64_t pieces = (blocks_ + blocksPerPiece_ - 1) / blocksPerPiece_;
    const std::int64_t count =
        takesTurns_ ? pieces : std::min<std::int64_t>(setup.runsOnOneCore ? 1 : coreCount(), pieces);
    cores_.resize(count);
  }

  bool isOver() const { return outOfSteps_ || blocksDone_ == blocks_; }
  double done() const { return static_cast<double>(blocksDone_) / static_cast<double>(blocks_); }

  Waiting runSlice(const std::stop_token& stop) {
    const std::int64_t doneBefore = blocksDone_;
    const auto runCores = [&](std::int64_t first, std::int64_t end) {
      for (Core& core : std::span(cores_).subspan(first, end - first)) runSlice(core);
    };
    parallelFor(std::ssize(cores_), setup_.runsOnOneCore ? std::ssize(cores_) : 1, runCores, stop);
    const Waiting waiting = waitingNow(blocksDone_ != doneBefore);
    if (waiting == Waiting::no) shareOutLongBlocks();
    return waiting == Waiting::certainly && admitMoreBlocks() ? Waiting::no : waiting;
  }

  Result finish(FaultKind ifUnfinished) {
    FaultSites faults;
    std::vector<BlockOutput> prints;
    for (Core& core : cores_) {
      if (!core.interpreter) continue;
      Interpreter& interpreter = *core.interpreter;
      if (core.midBlock) endBlock(core, ifUnfinished);
      interpreter.finishObservers();
      for (std::size_t kind = 0; kind < kFaultKinds; ++kind) faults[kind].merge(interpreter.faults()[kind]);
      std::ranges::move(interpreter.prints(), std::back_inserter(prints));
    }
    // The other cores were only stopped along with the one that ran out of steps.
    FaultSite& late = faults[static_cast<std::size_t>(ifUnfinished)];
    if (isOver()) late = {};
    if (!isOver() && late.threadAndInstruction == FaultSite::kNone) late.threadAndInstruction = 0;
    return setup_.finish(faults, std::move(prints), bytesPrinted_ > setup_.launch.limits.printedBytes);
  }

 private:
  struct Core {
    std::unique_ptr<Interpreter> interpreter;
    std::int64_t block = 0;
    std::int64_t endOfPiece = 0;
    bool midBlock = false;
    std::array<std::byte, 64> apart{};  // from the next core's, in the cache
  };

  // On the core's own thread, whose allocations then share no line of the cache with another's.
  void equip(Core& core) {
    std::unique_lock lock(observersMutex_);
    Observers observers = makeObservers_();
    observers.push_back(replay_.observer());
    lock.unlock();
    core.interpreter =
        std::make_unique<Interpreter>(setup_, replay_.plan(), setup_.device, std::move(observers), bytesPrinted_);
  }

  void shareOutLongBlocks() {
    Core& only = cores_.front();
    if (cores_.size() > 1 || setup_.runsOnOneCore || only.endOfPiece != endBlock_ || only.block + 1 >= endBlock_ ||
        only.interpreter->stepsOfEarlierBlocks() < kStepsOnOneCore)
      return;
    nextBlock_ = only.endOfPiece = only.block + 1;
    blocksPerPiece_ = 1;
    cores_.resize(coreCount());
  }

  // Threads that only poll, and whose registers come back to what they were, can do nothing else.
  Waiting waitingNow(bool aBlockEnded) {
    bool onlyPolls = !aBlockEnded;
    for (Core& core : cores_) {
      const Interpreter::Activity activity = core.interpreter->takeActivity();
      onlyPolls &= !core.midBlock || (activity.polled && !activity.stored);
    }
    if (!onlyPolls) {
      pollingStates_.clear();
      repeats_ = 0;
      return Waiting::no;
    }
    std::size_t state = 0;
    for (const Core& core : cores_) state = state * 31 + core.interpreter->digestOfRegisters();
    repeats_ = pollingStates_.insert(state).second ? 0 : repeats_ + 1;
    if (repeats_ >= kRepeatsToBeSure) return Waiting::certainly;
    return std::ssize(pollingStates_) >= kSlicesToSuspect ? Waiting::perhaps : Waiting::no;
  }

  // They may wait for blocks that a GPU would run beside them. Each of these gets an interpreter of its own.
  bool admitMoreBlocks() {
    const std::size_t before = cores_.size();
    const std::size_t most = std::min<std::size_t>(kMostResidentBlocks, kMostResidentThreads / setup_.threadsPerBlock);
    for (std::size_t i = 0; i < before; ++i) {
      while (cores_[i].endOfPiece > cores_[i].block + 1 && cores_.size() < most) {
        const std::int64_t block = --cores_[i].endOfPiece;
        cores_.push_back({.block = block, .endOfPiece = block + 1});
      }
    }
    for (std::int64_t left = std::min<std::int64_t>(endBlock_ - nextBlock_, 4 * before);
         left > 0 && cores_.size() < most; --left)
      cores_.emplace_back();
    if (cores_.size() == before) return false;
    takesTurns_ = true;
    blocksPerPiece_ = 1;
    repeats_ = 0;
    return true;
  }

  void endBlock(Core& core, FaultKind ifUnfinished) {
    core.interpreter->end(ifUnfinished);
    replay_.noteBlock(core.block++, core.interpreter->steps(), ifUnfinished == FaultKind::deadlock);
    core.midBlock = false;
  }

  void runSlice(Core& core) {
    if (!core.interpreter) equip(core);
    Interpreter& interpreter = *core.interpreter;
    const Clock::time_point end = Clock::now() + kSlice;
    std::int64_t blocks = 0;
    for (std::uint64_t unwatched = 0; !outOfSteps_;) {
      if (unwatched >= kStepsBetweenLooks) {
        if (Clock::now() >= end || takesTurns_) break;
        unwatched = 0;
      }
      if (core.block == core.endOfPiece) {
        const std::int64_t first = nextBlock_.fetch_add(blocksPerPiece_);
        if (first >= endBlock_) break;
        core.block = first;
        core.endOfPiece = std::min(first + blocksPerPiece_, endBlock_);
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
  const MakeObservers& makeObservers_;
  const std::int64_t blocks_;
  std::atomic<std::int64_t> nextBlock_;
  const std::int64_t endBlock_;
  bool takesTurns_;  // blocks that wait for each other have an interpreter each, and share the real cores
  std::int64_t blocksPerPiece_;
  std::vector<Core> cores_;
  std::mutex observersMutex_;
  std::set<std::size_t> pollingStates_;
  int repeats_ = 0;
  std::atomic<std::int64_t> blocksDone_ = 0;
  std::atomic<std::uint32_t> bytesPrinted_ = 0;
  std::atomic<bool> outOfSteps_ = false;
};

}  // namespace

Task<Result> runOnCpu(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, std::stop_token stop) {
  const auto replay = std::make_shared<Replay>(setup);
  Grid grid(*setup, *replay, makeObservers);
  const auto& limit = setup->launch.limits.time;
  FaultKind ifUnfinished = FaultKind::timeLimit;
  for (const Clock::time_point start = Clock::now();;) {
    const Waiting waiting = grid.runSlice(stop);
    if (grid.isOver() || (limit && Clock::now() - start >= *limit)) break;
    if (setup->launch.goesOn && !setup->launch.goesOn(waiting)) {
      ifUnfinished = FaultKind::endlessWait;
      break;
    }
    co_yield launchProgress(grid.done());
  }
  Result result = grid.finish(ifUnfinished);
  result.accesses = replay;
  co_return result;
}

}  // namespace gridlens::ptx
