#pragma once

// What the recorded threads mean for warps and memory sectors. These are models of the hardware, not measurements.

#include "app/model/trace.h"

namespace gridlens {

constexpr Count kSectorBytes = 32;

enum class WarpKind : std::uint8_t { idle, uniform, divergent };
GRIDLENS_NAMES(WarpKind, "idle", "uniform", "divergent")

// From the fewest and the most writes that a lane of the warp makes.
constexpr WarpKind warpKindOf(Count fewestWrites, Count mostWrites) {
  if (mostWrites == 0) return WarpKind::idle;
  return fewestWrites == mostWrites ? WarpKind::uniform : WarpKind::divergent;
}

struct WarpCensus {
  Count total = 0;
  Count uniform = 0;
  Count divergent = 0;
  Count idle = 0;
};

struct StoreCensus {
  Count requests = 0;
  Count sectors = 0;
  Count bytesUsed = 0;
};

struct WarpAnalysis {
  WarpCensus warps;
  std::optional<StoreCensus> stores;  // none where threads loop, since the hardware may regroup their stores
  std::vector<WarpKind> kinds;        // block after block
  std::optional<StoreCensus> loads;   // only for a kernel of the user's own
};

// Reads every record, so it is not part of analyse().
WarpAnalysis analyseWarps(const Trace& trace, const std::stop_token& stop = {});

}  // namespace gridlens
