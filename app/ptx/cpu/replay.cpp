#include "app/ptx/cpu/replay.h"

#include <algorithm>
#include <map>

#include "app/base/recent.h"
#include "app/base/zeroed.h"

namespace gridlens::ptx {
namespace {

constexpr std::size_t kAccessesShown = std::size_t{1} << 22;  // of a block
constexpr std::size_t kAccessesListed = std::size_t{1} << 26;
// Of a block that was stopped, the start tells enough.
constexpr std::uint64_t kStepsAfterLimit = 1 << 14;
constexpr std::int64_t kPageBytes = 4096;
constexpr std::uint32_t kPrintsNothing = 1U << 30;
// A -G build may take this many times the steps of the optimised one.
constexpr std::uint64_t kDebugSlowdown = 256;
constexpr std::uint64_t kMostStepsTraced = 1 << 23;

std::shared_ptr<const Plan> planFor(const std::shared_ptr<const Program>& program) {
  static Recent<std::shared_ptr<const Program>, std::shared_ptr<const Plan>> recent(kKernelsKept);
  return recent.get(program, [&] { return std::make_shared<const Plan>(*program); });
}

Observers both(std::unique_ptr<Observer> first, std::unique_ptr<Observer> second) {
  Observers observers;
  observers.push_back(std::move(first));
  observers.push_back(std::move(second));
  return observers;
}

// The same in whatever order the warps ran, alone or together.
std::uint32_t digestOf(const AccessEvent& event) {
  constexpr Word kFactor = 0x9E3779B97F4A7C15U;
  Word mixed =
      (event.pattern.hash() + (Word{event.warp} << 48) + (Word(event.allocation) << 36) + Word(event.base)) * kFactor;
  const Word toNextWarp = ((Word{1} << 48) + Word(event.stride)) * kFactor;
  std::uint32_t digest = 0;
  for (int warp = 0; warp < event.warps; ++warp, mixed += toNextWarp)
    digest += static_cast<std::uint32_t>(((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U) >> 32);
  return digest;
}

}  // namespace

// Lets a block write to a snapshot. If it undoes, the next block finds the snapshot as it was.
class Replay::Undo final : public Observer {
 public:
  Undo(Snapshot& snapshot, bool undoes) : snapshot_(snapshot), device_(snapshot.device()), undoes_(undoes) {}
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;
  ~Undo() override { restore(); }

  bool watches(const Instruction& instruction, int allocation) override {
    if (instruction.op != Op::load) snapshot_.detach(allocation);
    return undoes_ && instruction.op != Op::load;
  }

  void access(const AccessEvent& event) override {
    const std::span<std::uint8_t> bytes = device_.allocations[event.allocation].bytes();
    forEachLane(event.performed, [&](int lane) {
      const std::span<std::uint8_t> rest = bytes.subspan(event.offset(lane) / kPageBytes * kPageBytes);
      if (rest.data() == std::exchange(lastPage_, rest.data())) return;
      pages_.try_emplace(rest.data(), rest.begin(),
                         rest.begin() + std::min<std::int64_t>(std::ssize(rest), kPageBytes));
    });
  }

  void endBlock() override { restore(); }

 private:
  void restore() {
    for (const auto& [page, bytes] : std::exchange(pages_, {})) std::ranges::copy(bytes, page);
    lastPage_ = nullptr;
  }

  Snapshot& snapshot_;
  const Device& device_;
  bool undoes_;
  std::map<std::uint8_t*, Bytes> pages_;  // as they were
  std::uint8_t* lastPage_ = nullptr;
};

// Runs blocks on a snapshot and lists their accesses.
class Replay::Player {
 public:
  Player(const Replay& replay, Snapshot& snapshot, bool undoes)
      : replay_(replay),
        lister_(new Lister),
        interpreter_(*replay.setup_, replay.plan(), snapshot.device(),
                     both(std::make_unique<Undo>(snapshot, undoes), std::unique_ptr<Observer>(lister_)),
                     bytesPrinted_) {}

  BlockAccesses play(std::int64_t block, std::size_t mostAccesses) {
    const BlockRun run = replay_.runs_.get()[block];
    lister_->start(replay_.setup_->threadsPerBlock, mostAccesses);
    if (run.steps > 0) {
      interpreter_.start(block);
      lister_->accesses.areCut |= interpreter_.run(run.stepsAllowed()) != Interpreter::Status::ended;
      lister_->accesses.mayDiffer = run.ranToItsEnd && lister_->digest != run.digest;
      interpreter_.end(FaultKind::stepLimit);
    }
    return std::move(lister_->accesses);
  }

 private:
  class Lister final : public Observer {
   public:
    void start(std::uint32_t threads, std::size_t most) {
      accesses = {std::vector<std::vector<Access>>(threads)};
      digest = 0;
      mostOfThread_ = most / threads;
    }

    void access(const AccessEvent& event) override {
      digest += digestOf(event);
      forEachLane(event.pattern.lanes(), [&](int lane) {
        std::vector<Access>& list = accesses.ofThread[event.warp * kLanes + lane];
        accesses.areCut |= list.size() >= mostOfThread_;
        // What went wrong is listed even late in a long loop.
        if (list.size() < mostOfThread_ + (event.outside >> lane & 1)) list.push_back(event.of(lane));
      });
    }

    bool needsWarpsInTurn() const override { return true; }

    BlockAccesses accesses;
    std::uint32_t digest = 0;

   private:
    std::size_t mostOfThread_ = 0;
  };

  const Replay& replay_;
  Lister* lister_;  // the interpreter owns it
  std::atomic<std::uint32_t> bytesPrinted_ = kPrintsNothing;
  Interpreter interpreter_;
};

// A block that waits for another would wait here for ever.
std::uint64_t Replay::BlockRun::stepsAllowed() const { return (ranToItsEnd ? 2 * Word{steps} : 0) + kStepsAfterLimit; }

Replay::Replay(std::shared_ptr<const Setup> setup)
    : setup_(std::move(setup)),
      plan_(planFor(setup_->linked)),
      input_(std::make_unique<Snapshot>(setup_->device)),
      runs_(zeroedArray<BlockRun>(setup_->blocks)) {}

Replay::~Replay() = default;

std::unique_ptr<Observer> Replay::observer() {
  struct Keeper final : Observer {
    explicit Keeper(Replay& itsReplay) : replay(itsReplay) {}
    bool watches(const Instruction& instruction, int allocation) override {
      if (keeps(instruction)) replay.input_->expectWrites(allocation, replay.setup_->fillingOf(allocation));
      return true;
    }
    void access(const AccessEvent& event) override {
      digest += digestOf(event);
      if (keeps(event.instruction)) replay.input_->beforeWrite(event);
    }
    void accessTogether(const AccessEvent& event) override { access(event); }
    bool keeps(const Instruction& instruction) const {
      return instruction.op != Op::load && replay.setup_->launch.keepsInput;
    }
    void endBlock() override { replay.runs_.get()[running.block].digest = std::exchange(digest, 0); }

    Replay& replay;
    std::uint32_t digest = 0;
  };
  return std::make_unique<Keeper>(*this);
}

void Replay::noteBlock(std::int64_t block, std::uint64_t steps, bool ranToItsEnd) {
  runs_.get()[block].steps = std::min<std::uint64_t>(steps, INT32_MAX);
  runs_.get()[block].ranToItsEnd = ranToItsEnd;
}

BlockAccesses Replay::list(std::int64_t block) const {
  const std::scoped_lock lock(inputMutex_);
  if (!player_) player_ = std::make_unique<Player>(*this, *input_, true);
  return player_->play(block, kAccessesShown);
}

bool Replay::trace(std::span<const std::int64_t> blocks, const Setup& code, std::unique_ptr<Tracer> tracer) const {
  constexpr std::uint64_t kStepsBetweenLooks = 1 << 10;
  const std::scoped_lock lock(inputMutex_);
  const Plan plan(code.program, Plan::Purpose::tracing);
  Tracer& watching = *tracer;
  std::atomic<std::uint32_t> bytesPrinted = kPrintsNothing;
  Interpreter interpreter(code, plan, input_->device(), both(std::make_unique<Undo>(*input_, true), std::move(tracer)),
                          bytesPrinted);
  interpreter.traceWith(watching);
  bool haveEnded = true;
  for (const std::int64_t block : blocks) {
    const BlockRun run = runs_.get()[block];
    const bool isStandIn = &code != setup_.get() && run.ranToItsEnd;
    const std::uint64_t most = std::min(run.stepsAllowed() * (isStandIn ? kDebugSlowdown : 1), kMostStepsTraced);
    interpreter.start(block);
    Interpreter::Status status = Interpreter::Status::running;
    while (status == Interpreter::Status::running && interpreter.steps() < most && !watching.hasSeenEnough())
      status = interpreter.run(kStepsBetweenLooks);
    interpreter.end(FaultKind::stepLimit);
    haveEnded &= status == Interpreter::Status::ended;
  }
  return haveEnded;
}

const Device& Replay::input() const { return input_->device(); }

Device Replay::copyOfInput() const {
  const std::scoped_lock lock(inputMutex_);
  Snapshot memory(input_->device());
  memory.detachAllWritten(setup_->device);
  return memory.device();
}

void Replay::forEachBlock(const std::function<bool(std::int64_t, const BlockAccesses&)>& visit) const {
  const std::scoped_lock lock(inputMutex_);
  Snapshot memory(input_->device());
  memory.detachAllWritten(setup_->device);
  Player player(*this, memory, false);
  for (std::int64_t block = 0; block < setup_->blocks; ++block) {
    if (!visit(block, player.play(block, kAccessesListed))) return;
  }
}

}  // namespace gridlens::ptx
