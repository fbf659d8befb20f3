#pragma once

// What is too dear to count in every block: lines, their reuse, and lanes that meet at an atomic.

#include <map>

#include "app/ptx/cost/sector_map.h"

namespace gridlens::ptx {

// The requests of one instruction in the sampled blocks.
struct SampledRequests {
  static constexpr int kDistances = 16;

  std::int64_t requests = 0;
  std::int64_t lines = 0;
  std::int64_t newLines = 0;    // with a sector that the block had not touched
  std::int64_t newSectors = 0;  // those sectors
  std::int64_t newToWarp = 0;   // requests with one, or with a line that another warp has brought
  // The other sectors, by the bit width of how many lines a warp has touched since their last use.
  std::array<std::int64_t, kDistances> reusedSectors{};
  // Atomics. A turn serves each address of a sector once, or each bank of shared memory.
  std::int64_t turns = 0;
  std::int64_t mostAtOneAddress = 0;  // summed over the requests
  Word addressBits = 0;               // of shared memory, or-ed

  void merge(const SampledRequests& other);
};

// What the sampled blocks have in common.
struct SampledBlocks {
  struct AtomicLine {
    std::int64_t blocks = 0;
    std::int64_t turns = 0;
    std::int64_t rounds = 0;  // for each request, the most lanes at one address
    bool hasFloats = false;

    void merge(const AtomicLine& other);
  };

  std::int64_t blocks = 0;
  std::int64_t lines = 0;  // that each has touched, summed
  std::map<Word, AtomicLine> atomicLines;

  void merge(const SampledBlocks& other);
};

// Follows the requests of one block at a time, with a cache that forgets nothing.
class BlockSampler {
 public:
  explicit BlockSampler(std::int64_t blocksOfLaunch);

  // The choice depends on the block's number alone, so the counts are the same on any number of cores.
  void startBlock(std::int64_t block);
  bool isOn() const { return budget_ > 0; }
  void access(const AccessEvent& event, SampledRequests& counts);
  void endBlock();

  SampledBlocks seen;

 private:
  struct Line {
    Word key = 0;  // 0 if the slot is free
    std::int32_t lastUse = 0;
    std::uint8_t sectors = 0;
    bool hasFloats = false;
    LaneMask warps = 0;  // that have touched it since its last new sector
    std::int32_t turns = 0;
    std::int32_t rounds = 0;
  };

  Line& lineAt(Word key);
  Line& slotFor(Word key);
  void accessLines(const AccessEvent& event, SampledRequests& counts);
  void globalAtomic(const AccessEvent& event, SampledRequests& counts);

  std::int64_t stride_;
  std::int64_t budget_ = 0;
  std::vector<Line> lines_;
  std::size_t used_ = 0;
  std::array<std::int32_t, kLanes> clocks_{};  // by warp: the lines that it has touched
};

}  // namespace gridlens::ptx
