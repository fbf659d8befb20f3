#include "app/model/warps.h"

#include <algorithm>

namespace gridlens {

WarpAnalysis analyseWarps(const Trace& trace, const std::stop_token& stop) {
  WarpAnalysis analysis = trace.recording->warps(trace, stop);
  const auto count = [&](WarpKind kind) { return std::ranges::count(analysis.kinds, kind); };
  analysis.warps = {std::ssize(analysis.kinds), count(WarpKind::uniform), count(WarpKind::divergent),
                    count(WarpKind::idle)};
  return analysis;
}

Count warpOfThread(const Trace& trace, Count id) {
  return id / trace.threadsPerBlock() * warpsPerBlock(trace) + id % trace.threadsPerBlock() / kWarpSize;
}

Count firstThreadOfWarp(const Trace& trace, Count warp) {
  return warp / warpsPerBlock(trace) * trace.threadsPerBlock() + warp % warpsPerBlock(trace) * kWarpSize;
}

}  // namespace gridlens
