#pragma once

// Registers are one array of 32-bit cells. A value has a row, with a cell for each lane of a few warps side by side, so
// that one handler call can serve them all. A 64-bit value has a second row for its high halves. A predicate is one of
// a warp's 32 cells in a row, with a bit for each lane. A warp's registers start at its first cell of the first row.

#include "app/ptx/program.h"

namespace gridlens::ptx {

using Cell = std::uint32_t;

inline constexpr int kWarpsInRow = 8;
// The cache line to spare spreads the rows over the sets of the cache.
inline constexpr std::uint32_t kRowCells = kWarpsInRow * kLanes + 16;
// The first row is all zeros, and nothing writes it. In the second, each warp has its number in the block.
inline constexpr std::uint32_t kZeroRow = 0;
inline constexpr std::uint32_t kWarpNumberRow = kRowCells;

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
// Runs one instruction for some lanes of one warp, and leaves the registers of the others as they are; or for all lanes
// of several warps that are neighbours in a row.
using Handler = void (*)(const Step& step, Cell* registers, LaneMask lanes, int warps);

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

// A handler from what serves one warp.
template <void (*forOne)(const Step&, Cell*, LaneMask)>
void forEachWarp(const Step& step, Cell* registers, LaneMask lanes, int warps) {
  for (; warps > 0; --warps, registers += kLanes) forOne(step, registers, lanes);
}

// For several warps that turn out to differ. Those in each half may still be alike.
inline void runInHalves(Handler handler, const Step& step, Cell* registers, int warps) {
  const int half = warps / 2;
  handler(step, registers, kAllLanes, half);
  handler(step, registers + std::ptrdiff_t{half} * kLanes, kAllLanes, warps - half);
}

// The lanes for which the instruction's guard holds.
inline LaneMask guardOf(const Instruction& instruction, const Location* locations, const Cell* registers) {
  if (instruction.guard == kNoSlot) return kAllLanes;
  return registers[locations[instruction.guard].at] ^ (instruction.guardNegated ? kAllLanes : 0);
}

// Whether the guard holds for all lanes of these warps, or for none.
inline bool agreeOnGuard(const Instruction& instruction, const Location* locations, const Cell* registers, int warps) {
  if (instruction.guard == kNoSlot) return true;
  const Cell* guards = registers + locations[instruction.guard].at;
  const Cell expected = guards[0] == 0 ? 0 : kAllLanes;
  Cell differences = 0;
  for (int lane = 0; lane < warps * kLanes; lane += kLanes) differences |= guards[lane] ^ expected;
  return differences == 0;
}

// For Op::compute, pack and unpack. The first is for any of them, a lane at a time; the second is null unless the
// instruction is a common one, and may reorder the step's rows.
Handler scalarHandler(const Step& step);
Handler simdHandler(Step& step);

}  // namespace gridlens::ptx
