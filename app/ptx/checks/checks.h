#pragma once

#include "app/ptx/checks/barriers.h"
#include "app/ptx/checks/races.h"
#include "app/ptx/checks/undefined.h"

namespace gridlens::ptx {

// What the checks that are a part of the engine have found in one launch. One that needs no second look is a Watcher.
struct Checks {
  Unwritten unwritten;
  Undefined undefined;
  BarrierDivergence barriers;
  std::vector<Race> races;
  bool waitsOnAtomics = false;  // the kernel uses the result of one, perhaps as a lock
  bool hasLoop = false;
  std::set<std::uint32_t> barrierLines;
};

// Runs the launch on the CPU with these observers and those of the checks. Throws Cancelled.
Task<Result> runAndCheck(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, Checks& checks,
                         FollowOptions following, std::stop_token stop);

}  // namespace gridlens::ptx
