#include "app/model/hardware/warp_lanes.h"

#include <algorithm>
#include <bit>

namespace gridlens {
namespace {

Count bytesIn(const std::vector<Sector>& sectors) {
  Count used = 0;
  for (const Sector& sector : sectors) used += std::popcount(sector.bytes);
  return used;
}

// A request is each lane's first access of one kind and size, at one line, to one buffer.
void join(std::vector<WarpRequest>& requests, Count thread, const ptx::Access& access) {
  const auto keyOf = [](const ptx::Access& of) { return std::tuple(Count{of.line}, of.buffer, of.kind, of.bytes); };
  const auto known =
      std::ranges::find(requests, keyOf(access), [&](const WarpRequest& of) { return keyOf(of.leading); });
  WarpRequest& request = known != requests.end() ? *known : requests.emplace_back(WarpRequest{access});
  if (!request.offsetOfThread.emplace(thread, access.offset).second) return;
  for (ptx::Word i = 0; i < access.bytes; ++i) {
    const auto byte = static_cast<Count>(access.offset + i);
    const Count number = (byte & -kSectorBytes) / kSectorBytes;
    auto sector = std::ranges::lower_bound(request.sectors, number, {}, &Sector::number);
    if (sector == request.sectors.end() || sector->number != number) sector = request.sectors.insert(sector, {number});
    sector->bytes |= 1U << (byte & (kSectorBytes - 1));
  }
}

}  // namespace

Count WarpLanes::writers() const {
  return std::ranges::count_if(lanes, [](const Lane& lane) { return lane.writes > 0; });
}

Count WarpLanes::bytesUsed() const { return bytesIn(sectors); }
Count WarpRequest::bytesUsed() const { return bytesIn(sectors); }

WarpLanes fetchWarp(const Trace& trace, Count warp) {
  WarpLanes found{.number = warp, .inBlock = warp % warpsPerBlock(trace)};
  for (Count id = firstThreadOfWarp(trace, warp); id < firstThreadOfWarp(trace, warp + 1); ++id) {
    const std::vector<ptx::Access> accesses = trace.accessesOf(id);
    Count writes = std::ranges::count_if(accesses, [](const ptx::Access& access) { return access.counts(false); });
    if (writes > 0) writes = std::max(writes, trace.firstRecordOf(id + 1) - trace.firstRecordOf(id));
    found.lanes.push_back({id, trace.record(trace.firstRecordOf(id)), writes});
    for (const ptx::Access& access : accesses) {
      if (trace.kernel || access.counts(false)) join(found.requests, id, access);
    }
  }
  const auto shown = std::ranges::find_if(found.requests, [&](const WarpRequest& request) {
    return request.leading.buffer == trace.shown.buffer &&
           (request.leading.kind == ptx::AccessKind::load) == trace.shown.reads;
  });
  if (shown != found.requests.end()) found.sectors = shown->sectors;
  const auto [fewest, most] = std::ranges::minmax(found.lanes, {}, &Lane::writes);
  found.kind = warpKindOf(fewest.writes, most.writes);
  return found;
}

}  // namespace gridlens
