#include "app/model/warps.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "app/base/parallel.h"
#include "app/model/kernel/findings.h"

namespace gridlens {
namespace {

// Takes a warp's lanes one by one.
class Warp {
 public:
  void addLane(std::span<const Record> records) {
    const Count writes = records.front().writes() ? std::ssize(records) : 0;
    fewestWrites_ = std::min(fewestWrites_, writes);
    mostWrites_ = std::max(mostWrites_, writes);
    if (writes > 0) addresses_[writers_++] = records.front().index;
  }

  WarpKind kind() const { return warpKindOf(fewestWrites_, mostWrites_); }

  void addStore(StoreCensus& stores) {
    if (writers_ == 0) return;
    const std::span sorted(addresses_.data(), writers_);
    if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
    ++stores.requests;
    for (std::size_t i = 0; i < writers_; ++i) {
      if (i == 0 || sorted[i] != sorted[i - 1]) ++stores.bytesUsed;
      if (i == 0 || sorted[i] / kSectorBytes != sorted[i - 1] / kSectorBytes) ++stores.sectors;
    }
  }

 private:
  Count fewestWrites_ = INT64_MAX;
  Count mostWrites_ = 0;
  std::array<std::int32_t, kWarpSize> addresses_{};
  std::size_t writers_ = 0;
};

}  // namespace

WarpAnalysis analyseWarps(const Trace& trace, const std::stop_token& stop) {
  if (trace.kernel) return analyseKernelWarps(trace, stop);
  WarpAnalysis analysis;
  StoreCensus stores;
  const Count perBlock = trace.threadsPerBlock();
  const Count blocks = trace.threads / perBlock;
  const Count warpsPerBlock = ceilDivide(perBlock, kWarpSize);
  analysis.kinds.resize(blocks * warpsPerBlock);
  std::mutex mutex;
  const auto analyseBlocks = [&](Count begin, Count end) {
    StoreCensus found;
    Warp warp;
    Count number = begin * warpsPerBlock;
    Count local = 0;
    forEachThread(trace, begin * perBlock, (end - begin) * perBlock, [&](Count, std::span<const Record> records) {
      warp.addLane(records);
      if (++local == perBlock) local = 0;
      if (local % kWarpSize != 0) return;
      analysis.kinds[number++] = warp.kind();
      warp.addStore(found);
      warp = Warp();
    });
    const std::scoped_lock lock(mutex);
    stores = {stores.requests + found.requests, stores.sectors + found.sectors, stores.bytesUsed + found.bytesUsed};
  };
  parallelFor(blocks, (1 << 16) / perBlock, analyseBlocks, stop);

  const auto count = [&](WarpKind kind) { return std::ranges::count(analysis.kinds, kind); };
  analysis.warps = {std::ssize(analysis.kinds), count(WarpKind::uniform), count(WarpKind::divergent),
                    count(WarpKind::idle)};
  if (trace.scene.coords != Coords::stride) analysis.stores = stores;
  return analysis;
}

}  // namespace gridlens
