#pragma once

#include <hwy/aligned_allocator.h>

#include <atomic>

#include "app/ptx/cpu/memory.h"
#include "app/ptx/cpu/plan.h"
#include "app/ptx/cpu/tracer.h"

namespace gridlens::ptx {

// Runs one block after another on the calling thread. interpreter.cpp schedules lanes and warps, and
// interpreter_sync.cpp has the instructions that wait for other threads.
//
// Each warp runs as far as it can before the next one starts. Once a launch has shown no sign of a race, neighbouring
// warps that are whole and at one place run together, which is several times faster and gives the same result.
class Interpreter {
 public:
  enum class Status : std::uint8_t { running, ended, outOfSteps };

  // `bytesPrinted` counts what printf has written on all cores.
  Interpreter(const Setup& setup, const Plan& plan, const Device& device, Observers observers,
              std::atomic<std::uint32_t>& bytesPrinted);

  // It must be among the observers.
  void traceWith(Tracer& tracer);
  void start(std::int64_t block);
  // Goes on for about this many instructions. Where it pauses makes no difference to what the block does.
  Status run(std::uint64_t steps);
  // Ends the block. One that still has threads gets the fault, at a thread that could have gone on.
  void end(FaultKind kind);
  // After the last block.
  void finishObservers();

  struct Activity {
    bool polled = false;  // for so long that others got their turn
    bool stored = false;
  };
  // Since the last call.
  Activity takeActivity() { return std::exchange(activity_, {}); }
  std::size_t digestOfRegisters() const;

  std::uint64_t steps() const { return blockSteps_; }
  std::uint64_t stepsOfEarlierBlocks() const { return earlierSteps_; }
  const FaultSites& faults() const { return faults_.sites; }
  std::vector<BlockOutput>& prints() { return prints_; }

 private:
  enum class Wait : std::uint8_t { none, yielded, barrier, collective };
  // Lanes at one place in one call. While they wait for others, the place is the segment that they have just ended.
  struct Group {
    LaneMask lanes = 0;
    std::uint32_t segment = 0;
    Cell frame = 0;
    Wait wait = Wait::none;
    std::uint8_t barrier = 0;
  };
  struct Warp {
    Cell* registers = nullptr;
    std::uint32_t number = 0;
    LaneMask live = 0;
    LaneMask rowEnds = 0;  // the last along x
    std::uint64_t steps = 0;
    std::vector<Group> groups;  // all live lanes but those that run
  };
  struct Barrier {
    std::uint32_t arrived = 0;
    std::uint32_t expected = 0;  // or 0 for all
    std::uint32_t trues = 0;
    std::uint32_t waiting = 0;
    std::array<LaneMask, kLanes> lanes{};  // that have arrived, by warp
  };
  // What the warp whose turn it is has done since it last let others run.
  struct Turn {
    std::uint64_t steps = 0;
    std::uint32_t polls = 0;
    bool loaded = false;
    bool stored = false;
  };

  void setUp(Warp& warp);
  std::optional<Group> pick(Warp& warp) const;
  void park(Warp& warp, LaneMask lanes, std::uint32_t segment, Wait wait = Wait::none) const;
  std::span<Warp> joinNeighbours(Warp& first, const Group& group);
  void runGroup(std::span<Warp> warps, Group group);
  bool stayTogether(std::span<const Warp> warps, const Segment& segment) const;
  std::uint32_t leave(Warp& warp, std::uint32_t at, LaneMask lanes);
  std::uint32_t leaveTogether(std::span<Warp> warps, std::uint32_t at);
  void traceSegment(const Warp& warp, const Segment& segment, LaneMask lanes);
  void countDivergence(SegmentCounts& counts, const Warp& warp, LaneMask lanes, LaneMask taken) const;
  bool mustYield();
  bool execute(Warp& warp, std::uint32_t segment, LaneMask lanes);
  void branchByTable(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void print(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void launchChildren(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void retire(Warp& warp, LaneMask lanes);
  Word read(const Warp& warp, SlotId slot, int lane) const { return plan_.locations[slot].read(warp.registers, lane); }
  void write(const Warp& warp, SlotId slot, LaneMask lanes, Word value) const;

  void arrive(Warp& warp, std::uint32_t segment, LaneMask lanes);
  void releaseIfComplete(std::size_t number);
  bool exchangeAtOnce(const Warp& warp, const Instruction& instruction, LaneMask lanes) const;
  void resolveCollectives(Warp& warp);
  void exchange(Warp& warp, LaneMask members, const std::array<std::uint32_t, kLanes>& segments);

  const Setup& setup_;
  const Plan& plan_;
  Observers observers_;
  Tracer* tracer_ = nullptr;
  FaultLog faults_;
  Memory memory_;
  std::vector<Step> steps_;
  std::vector<SegmentCounts> branches_;  // by segment
  hwy::AlignedVector<Cell> registers_;
  std::vector<Warp> warps_;
  std::array<SlotId, 3> blockIdxSlots_{};
  std::atomic<std::uint32_t>& bytesPrinted_;
  std::vector<BlockOutput> prints_;

  std::uint64_t earlierSteps_ = 0;  // of the blocks before this one
  bool runsWarpsTogether_ = false;

  BlockStart block_;
  std::uint32_t runningWarp_ = 0;
  std::array<Barrier, kBarriers> barriers_;
  std::uint32_t waitingThreads_ = 0;  // that have arrived at any barrier
  std::uint32_t liveThreads_ = 0;
  std::uint64_t blockSteps_ = 0;
  std::uint64_t mostStepsOfWarp_ = 0;  // in any block
  Turn turn_;
  Activity activity_;
  std::uint32_t stuckWarps_ = 0;  // in a row
  Word clock_ = 0;
};

}  // namespace gridlens::ptx
