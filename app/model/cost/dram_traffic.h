#pragma once

// What passes the L2 cache.

#include "app/model/cost/gpu_model.h"
#include "app/ptx/cost/costs.h"

namespace gridlens {

// Of one allocation.
struct DramTraffic {
  double touchedSectors = 0;
  double readSectors = 0, writtenSectors = 0;
  double readPairs = 0, writtenPairs = 0;  // DRAM moves two neighbouring sectors as quickly as one
};

struct DramUse {
  std::map<int, DramTraffic> byAllocation;
  // How much of what the launch touches is still in L2 from the work before it, from 0 to 1.
  double warmth = 0;
};

// Each sector passes once, and again whenever more than the cache holds has passed since its last use.
DramUse dramUseOf(const ptx::Costs& costs, const GpuModel& gpu);

}  // namespace gridlens
