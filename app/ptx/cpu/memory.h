#pragma once

// The loads, stores and atomics of the block that one core runs. simd_memory.cpp takes warps whose lanes all lie in
// one piece of memory; memory.cpp takes the rest, a lane at a time.

#include <hwy/aligned_allocator.h>
#include "app/ptx/cpu/registers.h"
#include "app/ptx/events.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// A pattern of addresses, and how to move it with vectors.
struct KnownPattern {
  alignas(64) std::array<Cell, kLanes> relative{};  // 0 in lanes that take no part
  alignas(64) std::array<Cell, kLanes> picks{};     // from the vector that is loaded at the lane's `start`
  LaneMask lanes = 0;
  LaneMask consecutive = 0;  // vectors that one store can write
  LaneMask broadcast = 0;    // vectors whose lanes have one address
  std::uint32_t bytes = 0;
  Cell lowBits = 0;  // all offsets or-ed, to check their alignment
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  std::int64_t loadedEnd = 0;  // how far the vectors reach; beyond any memory if they cannot serve
  std::array<std::int32_t, kLanes> starts{};
  AddressPattern pattern;
};

class Memory;

// An access whose lanes all lie in its site's piece of memory. Its warps have one pattern, and are evenly spaced.
struct Located {
  const KnownPattern* known = nullptr;
  std::int64_t base = 0;  // in the piece
  std::int64_t stride = 0;
};

// A load of shared memory that has been checked and announced in this block, and needs neither again.
struct RepeatedLoad {
  LaneMask lanes = 0;
  int warps = 0;
  Located at;
  std::int64_t times = 0;  // since then
};

// One instruction, and the piece of memory that it used last.
struct AccessSite {
  Memory* memory = nullptr;
  Word offset = 0;
  Word addressMask = 0;
  std::uint32_t bytes = 0;
  int allocation = kSharedMemory;  // also for constant memory, which nothing observes
  std::int64_t firstOffset = 0;    // of the piece in its allocation
  Word start = 0;
  std::int64_t size = 0;
  std::int64_t slack = 0;  // bytes past the piece that a vector may read and ignore
  std::uint8_t* data = nullptr;
  std::vector<Observer*> observers;
  // Of each warp's last access, or of those that it led.
  struct Last {
    KnownPattern* known = nullptr;
    std::int64_t base = 0;
    std::int64_t advance = 0;  // from the one before
    Word shape = 0;            // a hash of the rest of it, and of its block
  };
  std::array<Last, kLanes> lastOfWarp{};
  std::vector<RepeatedLoad> repeats;  // by first warp; empty unless the address is fixed
};

// The first fault of each kind that one core has seen.
struct FaultLog {
  void report(FaultKind kind, Word thread, const Instruction& instruction, Word message = 0) {
    const auto position = Word{program.numberOf(instruction)};
    sites[static_cast<std::size_t>(kind)].merge({thread << 32 | position, thread << 32 | (message & lowBits(32))});
  }

  const Program& program;
  FaultSites sites{};
};

class Memory {
 public:
  using Pointers = std::array<std::uint8_t*, kLanes>;

  Memory(const Setup& setup, const Device& device, const Observers& observers, FaultLog& faults);

  AccessSite* addSite(const Step& step);
  // Memory that was never written reads as 0, whichever block ran here before.
  void startBlock(const BlockStart& block);
  std::span<std::uint8_t> localOf(const Cell* registers, int lane);
  // Of a thread's local memory, the bytes that the instruction may use.
  ArrayBounds localBoundsFor(const Step& step, const Cell* registers, LaneMask lanes) const;
  std::int64_t block() const { return block_.block; }
  std::span<std::uint8_t> allShared() { return {sharedData(), setup_.sharedBytes}; }
  std::span<std::uint8_t> allLocal() {
    return {reinterpret_cast<std::uint8_t*>(local_.data()), local_.size() * sizeof(Word)};
  }

  // Points the site at the memory that an address is nearest to. False for local memory.
  bool bind(AccessSite& site, const Instruction& instruction, Word address);
  KnownPattern& patternAt(Cell hash);
  // Lets warps repeat the load that they have just made, if the observers agree.
  void allowRepeats(const Step& step, std::uint32_t warp, const RepeatedLoad& load);
  // Tells the observers of the repeats, and forgets them: at a block's end, and before a pattern is replaced.
  void settleRepeats();
  void accessByLane(const Step& step, Cell* registers, LaneMask lanes);
  // A lane without a pointer loads 0 and stores nothing.
  static void transfer(const Step& step, Cell* registers, LaneMask lanes, const Pointers& pointers);

 private:
  static constexpr std::size_t kPatternsKept = 127;
  using Addresses = std::array<Word, kLanes>;

  LaneMask locateInWindows(const Step& step, const Cell* registers, LaneMask lanes, const Addresses& addresses,
                           Pointers& pointers);
  LaneMask locateInSharedArray(const Step& step, const Cell* registers, LaneMask lanes, const Addresses& addresses,
                               Pointers& pointers);
  void locateInAllocations(const Step& step, const Cell* registers, LaneMask lanes, LaneMask misaligned,
                           const Addresses& addresses, Pointers& pointers);
  std::span<std::uint8_t> constantsFor(const Instruction& instruction);
  std::span<std::uint8_t> sharedWithin(ArrayBounds bounds);
  std::uint8_t* sharedData() { return reinterpret_cast<std::uint8_t*>(shared_.data()); }

  const Setup& setup_;
  const Device& device_;
  const Observers& observers_;
  FaultLog& faults_;
  BlockStart block_;
  Bytes constants_;
  hwy::AlignedVector<Word> shared_;
  std::vector<Word> local_;
  // With aligned new, glibc cannot give one launch's block to the next, and a long run takes gigabytes.
  std::array<hwy::AlignedUniquePtr<KnownPattern>, kPatternsKept> patterns_;
  std::vector<std::unique_ptr<AccessSite>> sites_;
  std::vector<std::pair<const Step*, std::uint32_t>> repeating_;  // each with its warp
};

Handler accessHandler(const Step& step);

}  // namespace gridlens::ptx
