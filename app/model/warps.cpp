#include "app/model/warps.h"

#include <algorithm>

#include "app/base/task.h"

namespace gridlens {

WarpAnalysis analyseWarps(const Trace& trace, const std::stop_token& stop) {
  return analyseWarpsInSlices(trace, stop).finish();
}

Task<WarpAnalysis> analyseWarpsInSlices(const Trace& trace, std::stop_token stop) {
  WarpAnalysis analysis = co_await trace.recording->warps(trace, std::move(stop));
  const auto count = [&](WarpKind kind) { return std::ranges::count(analysis.kinds, kind); };
  analysis.warps = {std::ssize(analysis.kinds), count(WarpKind::uniform), count(WarpKind::divergent),
                    count(WarpKind::idle)};
  co_return analysis;
}

Count warpOfThread(const Trace& trace, Count id) {
  return id / trace.threadsPerBlock() * warpsPerBlock(trace) + id % trace.threadsPerBlock() / kWarpSize;
}

Count firstThreadOfWarp(const Trace& trace, Count warp) {
  return warp / warpsPerBlock(trace) * trace.threadsPerBlock() + warp % warpsPerBlock(trace) * kWarpSize;
}

}  // namespace gridlens
