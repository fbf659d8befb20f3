#pragma once

#include "app/model/hardware/warp_lanes.h"
#include "app/model/kernel/run.h"

namespace gridlens {

// What the lanes of a warp ask of memory together. This is a model: lanes are taken to go in step where each makes
// its n-th access of one kind, size, buffer and line.
struct Request {
  struct Lane {
    int lane = 0;
    const ptx::Access* access = nullptr;
  };
  std::vector<Lane> lanes;

  const ptx::Access& first() const { return *lanes.front().access; }
  void addTo(StoreCensus& census) const;
};

// The reads or the writes of the threads [first, first + lanes), in order.
std::vector<Request> requestsOf(const KernelRun& run, Count first, Count lanes, bool reads);

// Counts each lane's writes to any buffer, and returns the bytes, by sector, of the warp's first request that the maps
// show.
std::map<Count, std::uint32_t> followKernelWarp(const KernelRun& run, std::vector<Lane>& lanes);

}  // namespace gridlens
