#include "app/ptx/block/history.h"

#include "app/ptx/arithmetic.h"
#include "app/ptx/cpu/replay.h"

namespace gridlens::ptx {
namespace {

constexpr std::size_t kMostExecuted = std::size_t{1} << 20;
constexpr std::size_t kMostRequests = std::size_t{1} << 18;
constexpr std::size_t kMostSnapshotBytes = std::size_t{1} << 26;

class HistoryRecorder final : public Tracer {
 public:
  explicit HistoryRecorder(BlockHistory& history) : history_(history), isWritten_(history.setup->sharedBytes) {}

  bool hasSeenEnough() const override {
    return history_.executed.size() > kMostExecuted || history_.requests.size() > kMostRequests ||
           history_.phases.size() * (isWritten_.size() + sizeof(Phase)) > kMostSnapshotBytes;
  }

  void before(const WarpAt& at) override {
    const Instruction& instruction = at.instruction;
    const LaneMask lanes = at.guarded();
    if (lanes == 0 || instruction.op == Op::branch) return;
    history_.executed.push_back({&instruction, at.warp, lanes, static_cast<std::uint32_t>(history_.requests.size())});
    if (instruction.op == Op::shuffle) addShuffle(at, lanes);
    const bool inFrame = instruction.op == Op::loadFrame || instruction.op == Op::storeFrame;
    const bool mayBeLocal = instruction.space == Space::local || instruction.space == Space::generic;
    if (inFrame || ((instruction.op == Op::load || instruction.op == Op::store) && mayBeLocal))
      addLocal(at, lanes, inFrame || instruction.space == Space::local);
  }

  bool watchesShared(const Instruction& /*instruction*/) override { return true; }

  void access(const AccessEvent& event) override {
    if (event.performed == 0) return;
    Request& request = add(event.instruction, event.allocation, event.warp, event.performed);
    request.base = event.offset(std::countr_zero(event.performed));
    forEachLane(event.performed, [&](int lane) {
      request.offsets[lane] = static_cast<std::int32_t>(event.offset(lane) - request.base);
    });
    if (event.allocation != kSharedMemory) return;
    request.passes = event.pattern.bankPasses(event.base);
    if (!request.writes()) return;
    forEachLane(event.performed,
                [&](int lane) { std::fill_n(isWritten_.begin() + event.offset(lane), event.pattern.bytes(), true); });
  }

  void leaveShared(const AccessEvent& event, ArrayBounds array) override {
    forEachLane(outside_.size() < kMostRequests ? event.outside : 0,
                [&](int lane) { outside_.emplace(array.first, event.offset(lane)); });
  }

  void reachBarrier(const Instruction& instruction, int /*number*/, std::uint32_t /*warp*/,
                    LaneMask /*lanes*/) override {
    barrierLine_ = instruction.line;
  }
  void passBarrier(int /*number*/, bool wholeBlock) override {
    if (wholeBlock) endPhase(barrierLine_);
  }
  void endBlock() override { endPhase(0); }

 private:
  Request& add(const Instruction& instruction, int allocation, std::uint32_t warp, LaneMask lanes) {
    const auto phase = static_cast<std::uint32_t>(history_.phases.size());
    return history_.requests.emplace_back(Request{&instruction, allocation, warp, phase, lanes});
  }

  void addShuffle(const WarpAt& at, LaneMask lanes) {
    const Instruction& shuffle = at.instruction;
    Request& request = add(shuffle, kOtherLanes, at.warp, lanes);
    forEachLane(lanes, [&](int lane) {
      request.offsets[lane] = shuffleSource(shuffle.mode.shuffle, lane, at.read(shuffle.sources[1], lane),
                                            at.read(shuffle.sources[2], lane))
                                  .value_or(lane);
    });
  }

  void addLocal(const WarpAt& at, LaneMask lanes, bool allAreLocal) {
    const auto addressOfLane = [&](int lane) { return at.read(at.instruction.base, lane) + at.instruction.offset; };
    forEachLane(allAreLocal ? 0 : lanes, [&](int lane) {
      if (addressOfLane(lane) >> kWindowShift != static_cast<Word>(Window::local)) lanes &= ~(1U << lane);
    });
    if (lanes == 0) return;
    Request& request = add(at.instruction, kLocalMemory, at.warp, lanes);
    forEachLane(lanes, [&](int lane) { request.offsets[lane] = static_cast<std::int32_t>(addressOfLane(lane)); });
  }

  void endPhase(std::uint32_t line) {
    const std::size_t first = history_.phases.empty() ? 0 : history_.phases.back().endRequest;
    history_.phases.push_back({first,
                               history_.requests.size(),
                               line,
                               {sharedMemory.begin(), sharedMemory.end()},
                               isWritten_,
                               std::exchange(outside_, {})});
  }

  BlockHistory& history_;
  std::vector<bool> isWritten_;
  decltype(Phase::outside) outside_;
  std::uint32_t barrierLine_ = 0;
};

}  // namespace

BlockHistory recordBlock(const Replay& replay, std::int64_t block) {
  BlockHistory history{replay.setup()};
  history.isCut = !replay.trace({&block, 1}, *history.setup, std::make_unique<HistoryRecorder>(history));
  return history;
}

}  // namespace gridlens::ptx
