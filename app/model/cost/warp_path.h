#pragma once

// How long a block takes if nothing but its own warps' latencies hold it up.

#include "app/model/cost/demand.h"

namespace gridlens {

struct WarpPath {
  std::vector<double> cycles;  // by instruction: its part of the average block's time
  double usual = 0;            // their sum
  double longest = 0;          // of the block with the busiest warp
};

WarpPath warpPathOf(const ptx::Costs& costs, const std::vector<Demand>& demands);

}  // namespace gridlens
