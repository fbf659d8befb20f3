#include "app/view/lenses/lens_data.h"

namespace gridlens {

bool LensData::serves(Lens lens) const {
  if (lens == Lens::schedule) return schedule != nullptr;
  if (lens == Lens::measure) return measurement != nullptr;
  return lens == Lens::occupancy || warps;
}

void LensData::showWarpOf(const Trace& trace, Count thread) {
  if (trace.threads == 0) return warp.reset();
  const Count number = thread < trace.threads ? warpOfThread(trace, thread) : 0;
  if (!warp || warp->number != number) warp = fetchWarp(trace, number);
}

}  // namespace gridlens
