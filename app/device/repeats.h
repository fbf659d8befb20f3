#pragma once

// Most course programs time a kernel by launching it again and again. A launch whose code, shape, arguments and memory
// are as they were before does what it did then, and need not run.

#include <chrono>
#include <list>

#include "app/device/run_check.h"

namespace gridlens {

// A launch that has run to its end by itself, and its own findings, none of which is a fault.
struct Rerun {
  struct Memory {
    int allocation;  // in the trace
    std::shared_ptr<const Region> before, after;
  };

  ptx::Launch launch;
  std::shared_ptr<const Trace> trace;
  std::shared_ptr<const Footprint> footprint;
  std::vector<Finding> findings;
  std::vector<Memory> memory;  // all that it was given or has touched
};

class Repeats {
 public:
  using Copies = std::map<Word, std::shared_ptr<const Region>>;

  Repeats(Heap& heap, Count mostBytes) : heap_(heap), mostBytes_(mostBytes) {}

  // If it is known, this leaves the memory as the launch would. Otherwise null.
  const Rerun* replay(const ptx::Launch& launch, bool needsEveryByte);
  // Before a launch that will run: the memory that it is likely to use. Empty if it is not worth remembering.
  Copies prepare(const Signature& kernel);
  // After it, and after the checks have seen it. `rerun` has no memory yet, and is missing if the launch must not be
  // replayed.
  void remember(const LaunchEvent& event, const Copies& before, std::optional<Rerun> rerun);
  // The traces hold on to all memory that their launches could see.
  void forget() { reruns_.clear(); }

 private:
  struct History {
    std::vector<Word> used;  // by the last launch
    double seconds = 0;
    std::uint64_t misses = 0;  // since the last replay
  };

  Heap& heap_;
  Count mostBytes_;
  std::list<Rerun> reruns_;  // the newest first
  std::map<const Signature*, History> histories_;
};

}  // namespace gridlens
