#include "app/model/hardware/warp_lanes.h"

#include <algorithm>
#include <bit>
#include <map>

namespace gridlens {

Count WarpLanes::writers() const {
  return std::ranges::count_if(lanes, [](const Lane& lane) { return lane.writes > 0; });
}

Count WarpLanes::bytesUsed() const {
  Count used = 0;
  for (const Sector& sector : sectors) used += std::popcount(sector.bytes);
  return used;
}

WarpLanes fetchWarp(const Trace& trace, Count warp) {
  WarpLanes found{.number = warp, .inBlock = warp % warpsPerBlock(trace)};
  std::map<Count, std::uint32_t> touched;
  // The first request to the shown buffer: each lane's first access of the kind, size and line that the first lane has.
  std::optional<ptx::Access> leading;
  const auto joins = [&](const ptx::Access& access) {
    if (access.buffer != trace.shown.buffer || (access.kind == ptx::AccessKind::load) != trace.shown.reads)
      return false;
    if (!leading) leading = access;
    return access.line == leading->line && access.bytes == leading->bytes && access.kind == leading->kind;
  };
  for (Count id = firstThreadOfWarp(trace, warp); id < firstThreadOfWarp(trace, warp + 1); ++id) {
    const std::vector<ptx::Access> accesses = trace.accessesOf(id);
    Count writes = std::ranges::count_if(accesses, [](const ptx::Access& access) { return access.counts(false); });
    if (writes > 0) writes = std::max(writes, trace.firstRecordOf(id + 1) - trace.firstRecordOf(id));
    found.lanes.push_back({id, trace.record(trace.firstRecordOf(id)), writes});
    const auto access = std::ranges::find_if(accesses, joins);
    for (ptx::Word i = 0; access != accesses.end() && i < access->bytes; ++i) {
      const auto byte = static_cast<Count>(access->offset + i);
      touched[(byte & -kSectorBytes) / kSectorBytes] |= 1U << (byte & (kSectorBytes - 1));
    }
  }
  for (const auto& [number, bytes] : touched) found.sectors.push_back({number, bytes});
  const auto [fewest, most] = std::ranges::minmax(found.lanes, {}, &Lane::writes);
  found.kind = warpKindOf(fewest.writes, most.writes);
  return found;
}

}  // namespace gridlens
