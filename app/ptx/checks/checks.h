#pragma once

#include "app/ptx/checks/barriers.h"
#include "app/ptx/checks/costs.h"
#include "app/ptx/checks/races.h"
#include "app/ptx/checks/unwritten.h"

namespace gridlens::ptx {

// What the checks beyond bounds have found in one launch. A new one is a member here and a line in runAndCheck().
struct Checks {
  Unwritten unwritten;
  BarrierDivergence barriers;
  Costs costs;
  std::vector<Race> races;
  bool waitsOnAtomics = false;  // the kernel uses the result of one, perhaps as a lock
  bool hasLoop = false;
  std::set<std::uint32_t> barrierLines;
};

// Runs the launch on the CPU with these observers and those of the checks. Throws Cancelled.
Task<Result> runAndCheck(std::shared_ptr<const Setup> setup, MakeObservers makeObservers, Checks& checks,
                         std::stop_token stop);

}  // namespace gridlens::ptx
