#pragma once

// What the interpreter tells its observers: one event for each instruction of a warp, or of warps that run together.

#include <bit>

#include <utility>
#include "app/ptx/program.h"

namespace gridlens::ptx {

inline constexpr std::int64_t kSectorBytes = 32;
inline constexpr int kBanks = 32;
inline constexpr int kBankBytes = 4;
// In place of an allocation's number.
inline constexpr int kSharedMemory = -1;

// The addresses of a warp's lanes, relative to that of the first. Most instructions keep to a few patterns, so what
// follows from one is worked out once.
class AddressPattern {
 public:
  using Offsets = std::array<std::int64_t, kLanes>;

  // Neighbouring lanes with consecutive addresses, or with one address. A 2D block's warp has a run for each row.
  struct Run {
    std::uint8_t lane;
    std::uint8_t count;
    bool sameAddress;
  };

  void set(LaneMask lanes, const Offsets& offsets, std::uint32_t bytes);

  LaneMask lanes() const { return lanes_; }
  std::uint32_t bytes() const { return bytes_; }
  std::int64_t offset(int lane) const { return offsets_[lane]; }
  std::span<const Run> runs() const { return {runs_.data(), runCount_}; }
  // From each run to the next, if all are alike and evenly spaced.
  std::optional<std::int64_t> runPitch() const { return runPitch_; }
  // Equal patterns have equal hashes.
  Word hash() const { return hash_; }
  // All offsets or-ed, which tells how they are aligned.
  Word offsetBits() const { return offsetBits_; }

  // The 32-byte sectors that it touches from this base.
  int sectors(std::int64_t base) const {
    const std::uint8_t known = sectors_[base & (kSectorBytes - 1)];
    return known != 0 ? known : countSectors(base & (kSectorBytes - 1));
  }
  // The most distinct words that it asks of one bank of shared memory.
  int bankPasses(std::int64_t base) const {
    const std::uint8_t known = passes_[base & (kBankBytes - 1)];
    return known != 0 ? known : countPasses(base & (kBankBytes - 1));
  }
  int bytesUsed() const {
    return static_cast<int>((distinctCount_ != 0 ? distinctCount_ : distinct().size()) * bytes_);
  }
  // Sorted, without repeats.
  std::span<const std::int64_t> distinct() const;

 private:
  int countSectors(std::int64_t shift) const;
  int countPasses(std::int64_t shift) const;

  LaneMask lanes_ = 0;
  std::uint32_t bytes_ = 0;
  Word hash_ = 0;
  Word offsetBits_ = 0;
  std::optional<std::int64_t> runPitch_;
  std::uint32_t runCount_ = 0;
  mutable std::uint32_t distinctCount_ = 0;
  mutable std::array<std::uint8_t, kSectorBytes> sectors_{};
  mutable std::array<std::uint8_t, kBankBytes> passes_{};
  std::array<Run, kLanes> runs_{};
  Offsets offsets_{};
  mutable Offsets distinct_{};
};

struct ChildLaunch;
struct Step;

// The bytes behind an access.
struct AccessValues {
  const std::uint8_t* memory = nullptr;  // all of the allocation
  const Step* step = nullptr;
  const std::uint32_t* registers = nullptr;

  // One of the bytes that a lane is about to store.
  std::uint8_t stored(int lane, std::int64_t position) const;
};

// The lanes of one warp instruction that go to one allocation, or to shared memory. It comes before the access is made.
struct AccessEvent {
  const Instruction& instruction;
  const AddressPattern& pattern;
  std::int64_t base;  // where the pattern starts in the allocation
  int allocation;
  std::uint32_t warp;  // in its block
  LaneMask performed;
  LaneMask outside;
  AccessValues values{};
  // Only for accessTogether(): the warps from `warp` on, which perform all lanes, each `stride` bytes after the last.
  int warps = 1;
  std::int64_t stride = 0;
  // The same threads went to the same bytes the last time that they ran this instruction, as in a loop that adds to
  // one element. It may be false all the same.
  bool isRepeat = false;

  // Threads that are neighbours, with consecutive addresses or with one.
  struct Run {
    std::int64_t offset;
    std::int64_t bytes;
    std::uint32_t thread;  // the first, in its block
    std::uint32_t threads;
    bool sameAddress;
  };
  // All accesses that are performed.
  template <class Visit>
  void forEachRun(Visit visit) const {
    const std::int64_t bytes = pattern.bytes();
    if (performed != pattern.lanes())
      return forEachLane(performed, [&](int lane) { visit(Run{offset(lane), bytes, warp * kLanes + lane, 1, false}); });
    const std::span<const AddressPattern::Run> runs = pattern.runs();
    const bool join = runs.size() == 1 && stride == (runs[0].sameAddress ? 0 : bytes * kLanes);
    for (int each = 0; each < (join ? 1 : warps); ++each) {
      for (const auto& [lane, count, sameAddress] : runs) {
        const std::uint32_t threads = join ? count * warps : count;
        visit(Run{offset(lane) + each * stride, sameAddress ? bytes : bytes * threads, (warp + each) * kLanes + lane,
                  threads, sameAddress});
      }
    }
  }
  template <class Visit>
  void forEachWarp(Visit visit) const {
    AccessEvent one{instruction, pattern, base, allocation, warp, performed, outside, values};
    for (; one.warp < warp + warps; ++one.warp, one.base += stride) {
      visit(std::as_const(one));
      if (one.values.registers) one.values.registers += kLanes;
    }
  }
  // Of all its warps.
  std::int64_t sectors() const {
    if (stride % kSectorBytes == 0) return std::int64_t{warps} * pattern.sectors(base);
    std::int64_t sum = 0;
    for (int each = 0; each < warps; ++each) sum += pattern.sectors(base + each * stride);
    return sum;
  }

  std::int64_t offset(int lane) const { return static_cast<std::int64_t>(Word(base) + Word(pattern.offset(lane))); }
  Access of(int lane) const {
    return {offset(lane),
            static_cast<std::uint16_t>(allocation),
            static_cast<std::uint8_t>(pattern.bytes()),
            instruction.accessKind(),
            instruction.line,
            performed >> lane & 1};
  }
};

struct BlockStart {
  std::int64_t block = 0;
  std::uint32_t threads = 0;

  std::uint32_t warps() const { return (threads + kLanes - 1) / kLanes; }
  std::int64_t threadAt(std::uint32_t warp, int lane = 0) const { return block * threads + warp * kLanes + lane; }
  LaneMask lanesOf(std::uint32_t warp) const { return static_cast<LaneMask>(lowBits(threads - warp * kLanes)); }
};

// How often warps have run one segment of the code, and the branch at its end.
struct SegmentCounts {
  std::int64_t total = 0;
  std::int64_t idleLanes = 0;  // summed over those runs
  LaneMask warps = 0;          // a bit for each that has, by its number in the block
  std::int64_t divergent = 0;
  std::int64_t scattered = 0;  // of those, with lanes that are no neighbours on each side
  std::int64_t firstDivergentThread = INT64_MAX;

  // Warps run together only with all their lanes.
  void add(std::uint32_t firstWarp, int count, LaneMask lanes) {
    total += count;
    warps |= kAllLanes >> (kLanes - count) << firstWarp;
    if (lanes != kAllLanes) idleLanes += std::popcount(~lanes);
  }
  void merge(const SegmentCounts& other) {
    total += other.total;
    idleLanes += other.idleLanes;
    warps |= other.warps;
    divergent += other.divergent;
    scattered += other.scattered;
    firstDivergentThread = std::min(firstDivergentThread, other.firstDivergentThread);
  }
};

// Sees the blocks that one core runs, one after the other. It keeps summaries and shadow memory, never the events.
class Observer {
 public:
  virtual ~Observer() = default;

  // Asked before an instruction's first access to an allocation, and perhaps again.
  virtual bool watches(const Instruction& /*instruction*/, int /*allocation*/) { return true; }
  virtual void access(const AccessEvent& event) = 0;
  // For several warps at once. Most of a launch's accesses come here.
  virtual void accessTogether(const AccessEvent& event) {
    event.forEachWarp([this](const AccessEvent& one) { access(one); });
  }
  // Whether each warp must run as far as it can before the next one starts. That lets a race do its harm.
  virtual bool needsWarpsInTurn() const { return false; }
  virtual void endBlock() {}

  virtual void startBlock() {}
  virtual bool watchesShared(const Instruction& /*instruction*/) { return false; }
  // A tile's loop makes the same loads of shared memory over and over. If all who watch one agree, they see its first
  // time in a block, and later how often it came again.
  virtual bool takesRepeatsAtOnce() const { return false; }
  virtual void repeat(const AccessEvent& /*event*/, std::int64_t /*times*/) {}
  // For all observers: some lanes are outside their __shared__ array.
  virtual void leaveShared(const AccessEvent& /*event*/, ArrayBounds /*array*/) {}
  virtual void reachBarrier(const Instruction& /*instruction*/, int /*number*/, std::uint32_t /*warp*/,
                            LaneMask /*lanes*/) {}
  // `wholeBlock` if it has held all threads that are still in the kernel, and was meant to.
  virtual void passBarrier(int /*number*/, bool /*wholeBlock*/) {}
  virtual void syncWarp(std::uint32_t /*warp*/, LaneMask /*lanes*/) {}
  virtual void fence(const Instruction& /*instruction*/, std::uint32_t /*warp*/, LaneMask /*lanes*/) {}
  // For Op::notice, and for a shuffle in which these lanes read one that takes no part.
  virtual void notice(const Instruction& /*instruction*/, std::uint32_t /*warp*/, LaneMask /*lanes*/) {}
  virtual void launch(const Instruction& /*instruction*/, std::uint32_t /*thread*/, const ChildLaunch& /*child*/) {}
  // Just before finish(), for each segment in order. An event for each run would cost more than the run.
  virtual void countSegment(const Instruction& /*first*/, const SegmentCounts& /*counts*/) {}

  // After the launch, for one observer at a time: where it adds its summary to those of the other cores.
  virtual void finish() {}

  // Set by the interpreter: for each block, and before finish().
  BlockStart running;
  std::uint64_t mostStepsOfWarp = 0;
};

using Observers = std::vector<std::unique_ptr<Observer>>;
// Called once for each core, by one at a time.
using MakeObservers = std::function<Observers()>;

}  // namespace gridlens::ptx
