#pragma once

// One warp up close. Warps are numbered block after block, as in WarpAnalysis::kinds.

#include <map>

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

// A warp's first load or store at one line, to one buffer.
struct WarpRequest {
  ptx::Access leading;  // of its first lane
  std::vector<Sector> sectors;
  std::map<Count, Count> offsetOfThread;

  Count bytesUsed() const;
};

struct WarpLanes {
  Count number = 0;
  Count inBlock = 0;
  WarpKind kind = WarpKind::idle;
  std::vector<Lane> lanes;      // fewer than 32 in a short warp
  std::vector<Sector> sectors;  // of its first request that the map shows, in order
  std::vector<WarpRequest> requests;

  Count writers() const;
  Count wastedLanes() const { return kWarpSize - std::ssize(lanes); }
  Count bytesUsed() const;
};

WarpLanes fetchWarp(const Trace& trace, Count warp);

}  // namespace gridlens
