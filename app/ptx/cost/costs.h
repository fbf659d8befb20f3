#pragma once

#include "app/ptx/cost/block_sampler.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// What the warps of a launch pay, in counts that hold for any GPU.
struct Costs {
  struct Cost {
    std::int64_t requests = 0;             // or branches
    std::int64_t paid = 0;                 // passes, sectors, or branches at which the lanes parted
    std::int64_t least = 0;                // the passes or sectors that the same bytes would need at best; or the
                                           // branches at which neighbours stayed together
    std::int64_t firstThread = INT64_MAX;  // of a warp that paid more than that
    std::uint32_t place = 0;               // of that warp's instruction, as in Site

    void merge(const Cost& other);
  };
  enum Kind : std::uint8_t { sharedLoad, sharedStore, globalLoad, globalStore, branch };
  using ByLine = std::map<std::uint32_t, Cost>;

  // Of one instruction, to global or to shared memory.
  struct Traffic {
    Cost cost;
    std::int64_t bytes = 0;
    int allocation = kSharedMemory;  // the last of those that it goes to
    SampledRequests sampled;
  };
  // Instructions that lanes run from first to last without parting or meeting.
  struct Stretch {
    std::uint32_t first = 0, end = 0;
    SegmentCounts counts;
  };

  explicit Costs(std::shared_ptr<const Setup> itsSetup) : setup(std::move(itsSetup)) {}
  std::unique_ptr<Observer> observer();
  Cost total(Kind kind) const;
  Cost branchAtEndOf(const Stretch& stretch) const;

  std::shared_ptr<const Setup> setup;
  std::array<ByLine, branch + 1> byKind;  // without atomics
  std::vector<Stretch> stretches;
  std::uint64_t mostStepsOfWarp = 0;
  std::map<std::uint32_t, Traffic> global, shared;  // by instruction
  std::map<int, SectorMap> touched;                 // by allocation
  SampledBlocks sampled;
};

}  // namespace gridlens::ptx
