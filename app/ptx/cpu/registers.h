#pragma once

// A warp's registers are one array of 32-bit cells. A value has a row of 32, one for each lane; a 64-bit value has a
// second row for its high halves; a predicate is one cell, with a bit for each lane.

#include "app/ptx/program.h"

namespace gridlens::ptx {

using Cell = std::uint32_t;

// The first row is all zeros, and nothing writes it.
inline constexpr std::uint32_t kZeroRow = 0;

struct Location {
  std::uint32_t at = kZeroRow;
  std::uint32_t high = kZeroRow;
  bool isPredicate = false;

  bool isWide() const { return high != kZeroRow; }

  Word read(const Cell* registers, int lane) const {
    return isPredicate ? registers[at] >> lane & 1 : registers[at + lane] | Word{registers[high + lane]} << 32;
  }

  void write(Cell* registers, int lane, Word value) const {
    if (isPredicate) {
      registers[at] = (registers[at] & ~(1U << lane)) | static_cast<Cell>(value & 1) << lane;
      return;
    }
    registers[at + lane] = static_cast<Cell>(value);
    if (isWide()) registers[high + lane] = static_cast<Cell>(value >> 32);
  }
};

struct AccessSite;
struct Step;
// Runs one instruction for some lanes of a warp, and leaves the registers of the others as they are.
using Handler = void (*)(const Step& step, Cell* registers, LaneMask lanes);

// An instruction that cannot part a warp's lanes, decoded for the interpreter.
struct Step {
  struct Rows {
    std::uint32_t at = kZeroRow;
    std::uint32_t high = kZeroRow;
  };

  Handler handler = nullptr;
  AccessSite* site = nullptr;
  // The first result and three sources again, for the SIMD handlers.
  Rows to, a, b, c;
  LaneMask inverted = 0;         // applied to a comparison's result
  std::uint8_t sourceSpare = 0;  // the bits of a cell above a narrow type
  std::uint8_t resultSpare = 0;
  bool hasFixedAddress = false;  // each thread's stays the same while its block runs

  const Instruction* instruction = nullptr;
  const Location* locations = nullptr;  // by SlotId
  Handler whenGuardHolds = nullptr;

  const Location& source(int position) const { return locations[instruction->sources[position]]; }
  const Location& result(int position = 0) const { return locations[instruction->results[position]]; }
};

// The lanes for which the instruction's guard holds.
inline LaneMask guardOf(const Instruction& instruction, const Location* locations, const Cell* registers) {
  if (instruction.guard == kNoSlot) return kAllLanes;
  return registers[locations[instruction.guard].at] ^ (instruction.guardNegated ? kAllLanes : 0);
}

// For Op::compute, pack and unpack. The first is for any of them, a lane at a time; the second is null unless the
// instruction is a common one, and may reorder the step's rows.
Handler scalarHandler(const Step& step);
Handler simdHandler(Step& step);

}  // namespace gridlens::ptx
