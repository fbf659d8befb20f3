#pragma once

// What the threads' accesses mean for warps and memory sectors. These are models of the hardware, not measurements.

#include "app/model/trace.h"
#include "app/ptx/observers/requests.h"

namespace gridlens {

using ptx::kSectorBytes;
using ptx::RequestCounts;
using ptx::WarpKind;
using ptx::warpKindOf;
GRIDLENS_NAMES(WarpKind, "idle", "uniform", "divergent")

struct WarpCounts {
  Count total = 0;
  Count uniform = 0;
  Count divergent = 0;
  Count idle = 0;
};

struct WarpAnalysis {
  WarpCounts warps;
  std::vector<WarpKind> kinds;          // block after block
  std::optional<RequestCounts> stores;  // none for a stopped launch, or where the lesson kernel loops
  std::optional<RequestCounts> loads;   // only for a kernel of the user's own
};

// Reads every record of the lesson kernel, so it is not part of analyse().
WarpAnalysis analyseWarps(const Trace& trace, const std::stop_token& stop = {});
// `trace` must outlive the task.
Task<WarpAnalysis> analyseWarpsInSlices(const Trace& trace, std::stop_token stop);

inline Count warpsPerBlock(const Trace& trace) { return ceilDivide(trace.threadsPerBlock(), kWarpSize); }
inline Count warpCount(const Trace& trace) { return trace.threads / trace.threadsPerBlock() * warpsPerBlock(trace); }
Count warpOfThread(const Trace& trace, Count id);
// Takes warpCount() too, and then gives the number of threads.
Count firstThreadOfWarp(const Trace& trace, Count warp);

}  // namespace gridlens
