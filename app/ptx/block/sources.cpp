#include <unordered_set>

#include "app/ptx/block/history.h"

namespace gridlens::ptx {
namespace {

// Walks a history backwards with the registers and bytes whose values are still to be explained.
class SourceSearch {
 public:
  explicit SourceSearch(const BlockHistory& history)
      : history_(history), slots_(history.setup->program.slots.size()), wantedLanes_(slots_ * kLanes) {}

  std::vector<GlobalByte> run(GlobalByte first, std::int64_t bytes) {
    for (std::int64_t i = 0; i < bytes; ++i) wantedBytes_.insert(keyOf(first.allocation, first.offset + i));
    std::span<const Request> requests = history_.requests;
    for (std::size_t at = history_.executed.size(); at-- > 0;) {
      const BlockHistory::Executed& executed = history_.executed[at];
      undo(executed, requests.subspan(executed.firstRequest));
      requests = requests.first(executed.firstRequest);
    }
    std::vector<GlobalByte> sources;
    for (const Word key : wantedBytes_) {
      const GlobalByte byte{static_cast<int>(key >> kOffsetBits) + kOtherLanes,
                            static_cast<std::int64_t>(key & lowBits(kOffsetBits))};
      if (byte.allocation >= 0) sources.push_back(byte);
    }
    return sources;
  }

 private:
  static constexpr int kOffsetBits = 44;

  static Word keyOf(int allocation, std::int64_t offset) {
    return static_cast<Word>(allocation - kOtherLanes) << kOffsetBits | static_cast<Word>(offset);
  }

  // Calls visit(key) for the bytes of one element of a lane's access.
  template <class Visit>
  static void forEachByte(const Request& request, int lane, int element, Visit visit) {
    const std::int64_t bytes = request.instruction->mode.type.bytes();
    std::int64_t first = request.offset(lane) + element * bytes;
    if (request.allocation == kLocalMemory)
      first = (std::int64_t{request.warp} * kLanes + lane) << 32 | static_cast<std::uint32_t>(first);
    for (std::int64_t i = 0; i < bytes; ++i) visit(keyOf(request.allocation, first + i));
  }

  LaneMask& wanted(std::uint32_t warp, SlotId slot) { return wantedLanes_[warp * slots_ + slot]; }

  void undo(const BlockHistory::Executed& executed, std::span<const Request> requests) {
    const Instruction& instruction = *executed.instruction;
    std::array<LaneMask, 4> results{};
    LaneMask used = 0;
    for (int i = 0; i < instruction.resultCount; ++i) {
      LaneMask& lanes = wanted(executed.warp, instruction.results[i]);
      used |= results[i] = lanes & executed.lanes;
      lanes &= ~executed.lanes;
    }
    for (const Request& request : requests) {
      if (request.writes()) used |= undoWrite(request);
      if (request.allocation == kOtherLanes) {
        forEachLane(results[0],
                    [&](int lane) { wanted(request.warp, instruction.sources[0]) |= 1U << request.offsets[lane]; });
      } else if (request.reads()) {
        for (int i = 0; i < instruction.resultCount; ++i) wantBytes(request, results[i], i);
      }
    }
    if (used == 0) return;
    const auto want = [&](SlotId slot, LaneMask lanes) { wanted(executed.warp, slot) |= lanes; };
    want(instruction.base, used);
    want(instruction.guard, used);
    if (traitsOf(instruction.op).combinesLanes) want(instruction.sources[0], executed.lanes);
    if (traitsOf(instruction.op).calculates) {
      for (const SlotId slot : instruction.sources) want(slot, used);
    }
  }

  void wantBytes(const Request& request, LaneMask lanes, int element) {
    forEachLane(lanes & request.lanes,
                [&](int lane) { forEachByte(request, lane, element, [&](Word key) { wantedBytes_.insert(key); }); });
  }

  // Returns the lanes that wrote something wanted. An atomic other than an exchange also keeps what was there.
  LaneMask undoWrite(const Request& request) {
    const Instruction& instruction = *request.instruction;
    const bool updates = instruction.op == Op::atomic && instruction.mode.atomic != AtomicOp::exchange;
    LaneMask writers = 0;
    for (int i = 0; i < instruction.sourceCount; ++i) {
      LaneMask lanes = 0;
      // Of several lanes that store to one place, the last one stays.
      for (int lane = kLanes; lane-- > 0;) {
        if ((request.lanes >> lane & 1) == 0) continue;
        forEachByte(request, lane, instruction.op == Op::atomic ? 0 : i, [&](Word key) {
          if (updates ? wantedBytes_.contains(key) : wantedBytes_.erase(key) > 0) lanes |= 1U << lane;
        });
      }
      wanted(request.warp, instruction.sources[i]) |= lanes;
      writers |= lanes;
    }
    return writers;
  }

  const BlockHistory& history_;
  std::size_t slots_;
  std::vector<LaneMask> wantedLanes_;  // by warp and slot
  std::unordered_set<Word> wantedBytes_;
};

}  // namespace

std::vector<GlobalByte> sourcesOf(const BlockHistory& history, GlobalByte first, std::int64_t bytes) {
  return SourceSearch(history).run(first, bytes);
}

}  // namespace gridlens::ptx
