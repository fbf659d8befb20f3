#pragma once

#include "app/ptx/cpu/registers.h"
#include "app/ptx/events.h"

namespace gridlens::ptx {

// The lanes of a warp at one instruction.
struct WarpAt {
  const Instruction& instruction;
  std::uint32_t warp;
  LaneMask lanes;
  const Cell* registers;
  const Location* locations;

  LaneMask guarded() const { return lanes & guardOf(instruction, locations, registers); }
  Word read(SlotId slot, int lane) const { return locations[slot].read(registers, lane); }
};

// An observer that also sees every instruction. That is too slow for a launch, so only a replayed block has one.
class Tracer : public Observer {
 public:
  virtual void before(const WarpAt& at) = 0;
  // Not for an instruction that branches or waits.
  virtual void after(const WarpAt& /*at*/) {}
  // After a shuffle or a reduction. For a shuffle, each member has read the lane in `from`.
  using LaneSources = std::array<int, kLanes>;
  virtual void exchanged(const Instruction& /*instruction*/, std::uint32_t /*warp*/, LaneMask /*members*/,
                         const LaneSources& /*from*/) {}
  virtual bool hasSeenEnough() const = 0;

  std::optional<std::uint32_t> onlyWarp;
  // The engine sets these. Local memory is one thread's after another's.
  std::span<const std::uint8_t> sharedMemory;
  std::span<const std::uint8_t> localMemory;
};

}  // namespace gridlens::ptx
