#include "app/model/kernel/requests.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "app/base/parallel.h"
#include "app/model/kernel/findings.h"

namespace gridlens {
namespace {

Count writesOf(const KernelRun& run, Count thread) {
  return std::ranges::count_if(run.outcome.accessesOf(thread),
                               [](const ptx::Access& access) { return counts(access, false); });
}

}  // namespace

void Request::addTo(StoreCensus& census) const {
  std::array<Count, kWarpSize> offsets{};
  std::ranges::transform(lanes, offsets.begin(), [](const Lane& lane) { return lane.access->offset; });
  const std::span sorted(offsets.data(), lanes.size());
  std::ranges::sort(sorted);
  ++census.requests;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || sorted[i] != sorted[i - 1]) census.bytesUsed += first().bytes;
    if (i == 0 || (sorted[i] & -kSectorBytes) != (sorted[i - 1] & -kSectorBytes)) ++census.sectors;
  }
}

std::vector<Request> requestsOf(const KernelRun& run, Count first, Count lanes, bool reads) {
  struct Site {
    const ptx::Access* example;
    std::vector<std::size_t> requests;
    std::size_t visits = 0;  // by the lane at hand
  };
  std::vector<Site> sites;
  std::vector<Request> requests;
  for (int lane = 0; lane < lanes; ++lane) {
    for (Site& site : sites) site.visits = 0;
    for (const ptx::Access& access : run.outcome.accessesOf(first + lane)) {
      if ((access.kind == ptx::AccessKind::load) != reads) continue;
      const auto found = std::ranges::find_if(sites, [&](const Site& site) {
        const ptx::Access& other = *site.example;
        return other.line == access.line && other.buffer == access.buffer && other.bytes == access.bytes &&
               other.kind == access.kind;
      });
      Site& site = found != sites.end() ? *found : sites.emplace_back(Site{&access, {}});
      if (site.visits == site.requests.size()) {
        site.requests.push_back(requests.size());
        requests.emplace_back().lanes.reserve(lanes - lane);
      }
      requests[site.requests[site.visits++]].lanes.push_back({lane, &access});
    }
  }
  return requests;
}

std::map<Count, std::uint32_t> followKernelWarp(const KernelRun& run, std::vector<Lane>& lanes) {
  std::map<Count, std::uint32_t> touched;
  for (Lane& lane : lanes) lane.writes = writesOf(run, lane.id);
  if (!run.outcome.complete) return touched;
  for (const Request& request : requestsOf(run, lanes.front().id, std::ssize(lanes), run.binding.showsReads)) {
    if (request.first().buffer != run.binding.shown) continue;
    for (const Request::Lane& lane : request.lanes) {
      const Count end = lane.access->offset + lane.access->bytes;
      for (Count byte = lane.access->offset; byte < end; ++byte) {
        touched[(byte & -kSectorBytes) / kSectorBytes] |= 1U << (byte & (kSectorBytes - 1));
      }
    }
    break;
  }
  return touched;
}

WarpAnalysis analyseKernelWarps(const Trace& trace, const std::stop_token& stop) {
  const KernelRun& run = *trace.kernel;
  const Count perBlock = trace.threadsPerBlock();
  const Count warpsPerBlock = ceilDivide(perBlock, kWarpSize);
  WarpAnalysis analysis;
  analysis.kinds.resize(trace.threads / perBlock * warpsPerBlock);
  // Grouping the accesses of an endless loop would take longer than making them did.
  if (run.outcome.complete) analysis.stores = analysis.loads = StoreCensus();
  std::mutex mutex;
  const auto analysePiece = [&](Count begin, Count end) {
    std::array<StoreCensus, 2> found;
    for (Count warp = begin; warp < end; ++warp) {
      const Count local = warp % warpsPerBlock * kWarpSize;
      const Count first = warp / warpsPerBlock * perBlock + local;
      const Count lanes = std::min(kWarpSize, perBlock - local);
      Count fewest = INT64_MAX;
      Count most = 0;
      for (Count id = first; id < first + lanes; ++id) {
        const Count writes = writesOf(run, id);
        fewest = std::min(fewest, writes);
        most = std::max(most, writes);
      }
      analysis.kinds[warp] = warpKindOf(fewest, most);
      for (int reads = 0; reads < 2 && run.outcome.complete; ++reads) {
        for (const Request& request : requestsOf(run, first, lanes, reads == 1)) request.addTo(found[reads]);
      }
    }
    const std::scoped_lock lock(mutex);
    for (int reads = 0; reads < 2 && run.outcome.complete; ++reads) {
      StoreCensus& sum = reads == 1 ? *analysis.loads : *analysis.stores;
      sum = {sum.requests + found[reads].requests, sum.sectors + found[reads].sectors,
             sum.bytesUsed + found[reads].bytesUsed};
    }
  };
  parallelFor(std::ssize(analysis.kinds), 256, analysePiece, stop);
  const auto count = [&](WarpKind kind) { return std::ranges::count(analysis.kinds, kind); };
  analysis.warps = {std::ssize(analysis.kinds), count(WarpKind::uniform), count(WarpKind::divergent),
                    count(WarpKind::idle)};
  return analysis;
}

std::vector<ThreadTrace> fetchKernelThreads(const Trace& trace, Count first, Count count) {
  std::vector<ThreadTrace> threads;
  forEachThread(trace, first, count, [&](Count id, std::span<const Record> records) {
    const Record& start = records.front();
    ThreadTrace& thread =
        threads.emplace_back(ThreadTrace{id, start.block(), start.thread(), std::nullopt, stateOf(records), {}});
    if (start.placed()) thread.at = Point{start.x, start.y};
    for (const ptx::Access& access : trace.kernel->outcome.accessesOf(id)) {
      thread.accesses.push_back({static_cast<Buffer>(access.buffer), access.offset, access.bytes,
                                 static_cast<AccessKind>(access.kind), static_cast<int>(access.line),
                                 access.performed != 0});
    }
  });
  return threads;
}

}  // namespace gridlens
