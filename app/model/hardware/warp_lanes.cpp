#include "app/model/hardware/warp_lanes.h"

#include "app/model/kernel/requests.h"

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

Count warpOfThread(const Trace& trace, Count id) {
  return id / trace.threadsPerBlock() * warpsPerBlock(trace) + id % trace.threadsPerBlock() / kWarpSize;
}

Count firstThreadOfWarp(const Trace& trace, Count warp) {
  return warp / warpsPerBlock(trace) * trace.threadsPerBlock() + warp % warpsPerBlock(trace) * kWarpSize;
}

WarpLanes fetchWarp(const Trace& trace, Count warp) {
  WarpLanes found{.number = warp, .inBlock = warp % warpsPerBlock(trace)};
  std::map<Count, std::uint32_t> touched;
  std::vector<Record> scratch;
  const Count first = firstThreadOfWarp(trace, warp);
  // Under `stride` one lane may hold millions of records, and only its first is needed.
  const auto addLane = [&](Count id, const Record& record) {
    const Count writes = record.writes() ? trace.firstRecordOf(id + 1) - trace.firstRecordOf(id) : 0;
    found.lanes.push_back({id, record, writes});
    if (writes > 0) touched[record.index / kSectorBytes] |= 1U << record.index % kSectorBytes;
  };
  const Count end = firstThreadOfWarp(trace, warp + 1);
  if (trace.recordStarts) {
    for (Count id = first; id < end; ++id) addLane(id, trace.store->fetch(trace.firstRecordOf(id), 1, scratch)[0]);
  } else {
    Count id = first;
    for (const Record& record : trace.store->fetch(first, end - first, scratch)) addLane(id++, record);
  }
  if (trace.kernel) touched = followKernelWarp(*trace.kernel, found.lanes);
  for (const auto& [number, bytes] : touched) found.sectors.push_back({number, bytes});
  const auto [fewest, most] = std::ranges::minmax(found.lanes, {}, &Lane::writes);
  found.kind = warpKindOf(fewest.writes, most.writes);
  return found;
}

}  // namespace gridlens
