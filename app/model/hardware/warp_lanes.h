#pragma once

// One warp up close. Warps are numbered block after block, as in WarpAnalysis::kinds.

#include "app/model/warps.h"

namespace gridlens {

struct Lane {
  Count id = 0;
  Record first;  // its first write, or where it left
  Count writes = 0;
};

// A sector that a store touches, with one bit for each of its bytes that is written.
struct Sector {
  Count number = 0;
  std::uint32_t bytes = 0;

  friend bool operator==(const Sector&, const Sector&) = default;
};

struct WarpLanes {
  Count number = 0;
  Count inBlock = 0;
  WarpKind kind = WarpKind::idle;
  std::vector<Lane> lanes;      // fewer than 32 in a short warp
  std::vector<Sector> sectors;  // of its first store, in order

  Count writers() const;
  Count wastedLanes() const { return kWarpSize - std::ssize(lanes); }
  Count bytesUsed() const;
};

WarpLanes fetchWarp(const Trace& trace, Count warp);

}  // namespace gridlens
