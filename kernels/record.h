#pragma once

#include <cstdint>

#include "kernels/expressions.h"

namespace gridlens {

// In order of precedence: a thread with several writes has the highest of their states.
enum class ThreadState : std::uint8_t { idle, valid, stray, outOfBounds };
constexpr int kThreadStates = 4;

// What a thread noted at one write, or on leaving without one.
struct Record {
  static constexpr std::uint32_t kMisplaced = 1U << 28;

  std::uint32_t blockX;
  std::uint32_t blockYZ;  // 16 bits each
  std::uint32_t packed;   // threadIdx in 10, 10 and 6 bits, the state in 2, then kMisplaced
  std::int32_t x;
  std::int32_t y;  // in a volume, the row: see rowOf
  std::int32_t index;

  GRIDLENS_HD static Record of(Dim3 block, Dim3 thread, int x, int y, int index, ThreadState state, bool misplaced) {
    const std::uint32_t where = thread.x | thread.y << 10 | thread.z << 20;
    const std::uint32_t outcome = static_cast<std::uint32_t>(state) << 26 | (misplaced ? kMisplaced : 0);
    return {block.x, block.y | block.z << 16, where | outcome, x, y, index};
  }

  GRIDLENS_HD Dim3 block() const { return {blockX, blockYZ & 0xFFFF, blockYZ >> 16}; }
  GRIDLENS_HD Dim3 thread() const { return {packed & 1023, packed >> 10 & 1023, packed >> 20 & 63}; }
  GRIDLENS_HD ThreadState state() const { return static_cast<ThreadState>(packed >> 26 & 3); }
  GRIDLENS_HD bool misplaced() const { return (packed & kMisplaced) != 0; }
  // A thread of a user's kernel has no (x, y) and no index unless it touches the buffer that is shown.
  GRIDLENS_HD bool placed() const { return index >= 0; }
  GRIDLENS_HD bool writes() const { return state() != ThreadState::idle && placed(); }

  friend bool operator==(const Record&, const Record&) = default;
};
static_assert(sizeof(Record) == 24);

// The bits of the byte that a launch keeps for each buffer element.
constexpr std::uint8_t kWritten = 1;
constexpr std::uint8_t kWrittenAgain = 2;
constexpr std::uint8_t kOwnerWroteElsewhere = 4;  // a thread has this pixel's (x, y) but used another index
constexpr std::uint8_t kOwnerLeft = 8;            // a thread has this pixel's (x, y) but the guard sent it away
constexpr std::uint8_t kPartlyWritten = 16;       // only some of its bytes

// The output is filled with this first, so that unwritten pixels show.
constexpr std::uint8_t kUntouchedOutput = 127;

}  // namespace gridlens
