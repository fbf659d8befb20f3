#include "app/device/repeats.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace gridlens {
namespace {

constexpr std::size_t kMostReruns = 16;
// A launch that is quicker than this for its memory would gain nothing.
constexpr double kBytesComparedPerSecond = 2e9;

bool isAlike(const ptx::Launch& a, const ptx::Launch& b) {
  const auto partsOf = [](const ptx::Launch& each) {
    return std::tie(each.module.syntax, each.entry, each.grid, each.block, each.dynamicSharedBytes, each.parameters,
                    each.constants, each.resident);
  };
  return partsOf(a) == partsOf(b);
}

ByteRanges rangesOf(const std::shared_ptr<ptx::ByteSet>& set, Count size) {
  return set ? rangesIn(*set, {0, size}) : ByteRanges();
}

bool holdsTheSame(const Region& a, const Region& b) {
  return std::memcmp(a.data.get(), b.data.get(), a.size) == 0 &&
         rangesOf(a.written, a.size) == rangesOf(b.written, b.size) &&
         rangesOf(a.computed, a.size) == rangesOf(b.computed, b.size);
}

// The host may change its own memory unseen.
bool isAsIn(LiveRegion& live, const std::shared_ptr<const Region>& copy) {
  if (!live.hostMayUse() && live.unchangedCopy.lock() == copy) return true;
  return holdsTheSame(live, *copy);
}

std::shared_ptr<const Region> copyOf(LiveRegion& live) {
  std::shared_ptr<const Region> copy = live.unchangedCopy.lock();
  if (!copy || !isAsIn(live, copy)) live.unchangedCopy = copy = std::make_shared<const Region>(live.copy());
  return copy;
}

void restore(LiveRegion& live, const Region& copy) {
  std::memcpy(live.data.get(), copy.data.get(), live.size);
  if (live.written) live.written->copy(0, *copy.written, 0, live.size);
  live.computed = copyOfSet(copy.computed, live.size);
}

Count bytesOf(const Rerun& rerun) {
  Count bytes = 0;
  for (const Rerun::Memory& each : rerun.memory) bytes += 3 * each.before->size;  // the trace has a copy too
  return bytes;
}

}  // namespace

const Rerun* Repeats::replay(const ptx::Launch& launch, bool needsEveryByte) {
  const auto found = std::ranges::find_if(reruns_, [&](const Rerun& rerun) {
    const auto isAsBefore = [&](const Rerun::Memory& each) {
      return isAsIn(*heap_.find(each.before->address), each.before);
    };
    return rerun.footprint->isExact() == needsEveryByte && isAlike(rerun.launch, launch) &&
           std::ranges::all_of(rerun.memory, isAsBefore);
  });
  if (found == reruns_.end()) return nullptr;
  for (const auto& [allocation, before, after] : found->memory) {
    LiveRegion& live = *heap_.find(before->address);
    if (before != after) restore(live, *after);
    live.unchangedCopy = after;
  }
  histories_[found->trace->kernel->signature].misses = 0;
  return &*found;
}

// A simulation never repeats itself, so each try waits twice as long as the last.
Repeats::Copies Repeats::prepare(const Signature& kernel) {
  History& history = histories_[&kernel];
  if (history.used.empty() || !std::has_single_bit(++history.misses)) return {};
  Count bytes = 0;
  for (const Word address : history.used) bytes += heap_.find(address) ? heap_.find(address)->size : 0;
  if (3 * bytes > mostBytes_ || history.seconds * kBytesComparedPerSecond < static_cast<double>(bytes)) return {};
  Copies copies;
  for (const Word address : history.used) {
    if (LiveRegion* live = heap_.find(address)) copies[live->address] = copyOf(*live);
  }
  return copies;
}

void Repeats::remember(const LaunchEvent& event, const Copies& before, std::optional<Rerun> rerun) {
  History& history = histories_[event.trace.kernel->signature];
  history.seconds = event.trace.kernel->seconds;
  history.used.clear();
  for (const LaunchEvent::Used& each : event.used) history.used.push_back(each.region->address);
  const auto wasCopied = [&](const LaunchEvent::Used& each) {
    return before.contains(each.region->address) && each.region->kind != MemoryKind::registered;
  };
  if (!rerun || before.empty() || !std::ranges::all_of(event.used, wasCopied)) return;
  for (const auto& [region, allocation, use] : event.used) {
    const std::shared_ptr<const Region>& first = before.at(region->address);
    if (isAsIn(*region, first)) region->unchangedCopy = first;
    rerun->memory.push_back({allocation, first, copyOf(*region)});
  }
  reruns_.push_front(std::move(*rerun));
  Count bytes = 0;
  std::size_t count = 0;
  reruns_.remove_if([&](const Rerun& each) { return ++count > kMostReruns || (bytes += bytesOf(each)) > mostBytes_; });
}

}  // namespace gridlens
