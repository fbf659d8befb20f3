#pragma once

// The occupancy of a launch, which CUDA may refuse for reasons that no SM has a say in.

#include "app/model/hardware/occupancy.h"
#include "app/model/trace.h"

namespace gridlens {

// What an occupancy is worked out from, besides the block.
struct OccupancyBasis {
  Multiprocessor sm = defaultArchitecture();
  KernelNeeds needs;
};

// What the scene and its kernel say, whatever the GPU at hand.
OccupancyBasis occupancyBasisOf(const Trace& trace);
// A refused launch has no block on any SM.
Occupancy occupancyOf(const Trace& trace, const OccupancyBasis& basis);
// What keeps out one more block, or why there is none.
Phrase limitOf(const Trace& trace, const Occupancy& occupancy);

}  // namespace gridlens
