#include "app/ptx/checks/ordering.h"

#include <algorithm>
#include <ranges>

namespace gridlens::ptx {
namespace {

// The keys of a clock. A group's has the id of its first thread below these bits.
constexpr Word kThreadKey = 0;
constexpr Word kWarpKey = Word{1} << 60;
constexpr Word kBlockKey = Word{2} << 60;
constexpr Word kSharedPlaceKey = Word{3} << 60;
constexpr Word kGlobalPlaceKey = Word{4} << 60;
constexpr Word kRelayKey = Word{5} << 60;
constexpr Word kFencedForBlock = Word{1} << 59;

}  // namespace

Ordering::Clock Ordering::joined(std::span<const Clock> clocks, Entries more) {
  if (more.empty() && clocks.size() <= 1) return clocks.empty() ? nullptr : clocks.front();
  for (const Clock& clock : clocks) {
    if (clock) more.insert(more.end(), clock->begin(), clock->end());
  }
  std::ranges::sort(more, {}, [](const auto& entry) { return std::pair(entry.first, ~entry.second); });
  more.erase(std::ranges::unique(more, {}, &Entries::value_type::first).begin(), more.end());
  return std::make_shared<const Entries>(std::move(more));
}

Time Ordering::timeIn(const Clock& clock, Word key) {
  if (!clock) return 0;
  const auto found = std::ranges::lower_bound(*clock, key, {}, &Entries::value_type::first);
  return found != clock->end() && found->first == key ? found->second : 0;
}

void Ordering::start(const BlockStart& block) {
  block_ = block;
  lastWholeBarrier_ = 0;
  threads_.assign(block.threads, {});
  barriers_ = {};
}

void Ordering::attend(Meeting& meeting, std::uint32_t warp, LaneMask lanes, bool waits) {
  const Time time = ++handovers_.now;
  const bool wholeWarp = lanes == block_.lanesOf(warp);
  if (wholeWarp) meeting.members.emplace_back(kWarpKey | block_.threadAt(warp), time);
  const auto bring = [](std::vector<Clock>& clocks, const Clock& clock) {
    if (clock && (clocks.empty() || clocks.back() != clock)) clocks.push_back(clock);
  };
  forEachLane(lanes, [&](int lane) {
    if (!wholeWarp) meeting.members.emplace_back(kThreadKey | block_.threadAt(warp, lane), time);
    bring(meeting.seen, threads_[warp * kLanes + lane].seen);
    bring(meeting.fenced, threads_[warp * kLanes + lane].fenced);
  });
  if (waits) meeting.waiting.emplace_back(warp, lanes);
}

void Ordering::close(Meeting& meeting, bool wholeBlock) {
  Clock seen = joined(meeting.seen, wholeBlock ? Entries() : meeting.members);
  const Clock fenced = joined(meeting.fenced, {});
  if (wholeBlock) {
    // One number now stands for all that the threads knew of their own block.
    lastWholeBarrier_ = ++handovers_.now;
    Entries kept = seen ? *seen : Entries();
    std::erase_if(kept, [](const auto& entry) { return entry.first < kGlobalPlaceKey; });
    seen = joined({}, std::move(kept));
  }
  for (const auto& [warp, lanes] : meeting.waiting) {
    forEachLane(lanes, [&](int lane) {
      threads_[warp * kLanes + lane].seen = seen;
      threads_[warp * kLanes + lane].fenced = fenced;
    });
  }
  meeting.seen.clear();
  meeting.fenced.clear();
  meeting.members.clear();
  meeting.waiting.clear();
}

void Ordering::arrive(int barrier, std::uint32_t warp, LaneMask lanes, bool waits) {
  attend(barriers_[barrier], warp, lanes, waits);
}

void Ordering::pass(int barrier, bool wholeBlock) { close(barriers_[barrier], wholeBlock); }

void Ordering::syncWarp(std::uint32_t warp, LaneMask lanes) {
  attend(inWarp_, warp, lanes, true);
  close(inWarp_, false);
}

void Ordering::fence(std::uint32_t thread, bool withinBlock) {
  Knowledge& own = threads_[thread];
  Entries over = own.seen ? *own.seen : Entries();
  over.emplace_back(kThreadKey | (block_.threadAt(0) + thread), ++handovers_.now);
  if (lastWholeBarrier_ != 0) over.emplace_back(kBlockKey | block_.threadAt(0), lastWholeBarrier_);
  for (auto& [key, time] : over) key |= withinBlock && key < kSharedPlaceKey ? kFencedForBlock : 0;
  own.fenced = joined(std::span(&own.fenced, 1), std::move(over));
}

Word Ordering::placeOf(int allocation, std::int64_t offset) const {
  if (allocation == kSharedMemory) return kSharedPlaceKey | Word(block_.block) << 20 | offset;
  return kGlobalPlaceKey | Word(allocation) << kBufferSpacingBits | offset;
}

void Ordering::handOn(std::uint32_t thread, Word place) {
  Knowledge& own = threads_[thread];
  if (!own.fenced || (own.lastHandedOn.first == own.fenced && own.lastHandedOn.second == place)) return;
  own.lastHandedOn = {own.fenced, place};
  Handovers::Place& here = handovers_.places[place];
  here.last = ++handovers_.now;
  for (const auto& [key, time] : *own.fenced) {
    if (key >= kSharedPlaceKey) {
      if (key != place) here.relays = std::max(here.relays, time);
      continue;
    }
    const Handovers::Handover handover{time, here.last, place, (key & kFencedForBlock) != 0};
    std::vector<Handovers::Handover>& made = handovers_.ofGroup[key & ~kFencedForBlock];
    const auto says = [](const Handovers::Handover& each) {
      return std::tuple(each.covers, each.place, each.withinBlock);
    };
    if (made.empty() || says(made.back()) != says(handover)) made.push_back(handover);
  }
}

void Ordering::takeOver(std::uint32_t thread, Word place, bool always) {
  Clock& seen = threads_[thread].seen;
  const auto here = handovers_.places.find(place);
  const bool isKnown = here != handovers_.places.end();
  if (!always && (!isKnown || here->second.last <= timeIn(seen, place))) return;
  Entries more{{place, ++handovers_.now}};
  if (isKnown && here->second.relays != 0) more.emplace_back(kRelayKey, here->second.relays);
  seen = joined(std::span(&seen, 1), std::move(more));
}

bool Ordering::precedes(std::int64_t id, Time time, std::uint32_t thread) const {
  const bool inBlock = static_cast<Word>(id - block_.threadAt(0)) < block_.threads;
  if (inBlock && (id == block_.threadAt(0) + thread || time < lastWholeBarrier_)) return true;
  const Clock& seen = threads_[thread].seen;
  if (!seen) return false;
  const std::int64_t local = id % block_.threads;
  for (const Word group : {kWarpKey | (id - local % kLanes), kThreadKey | id, kBlockKey | (id - local)}) {
    if (timeIn(seen, group) > time) return true;
    const auto made = handovers_.ofGroup.find(group);
    if (made == handovers_.ofGroup.end()) continue;
    // A chain over several places is not followed link by link: whatever was handed on before a link counts.
    const Time relayed = timeIn(seen, kRelayKey);
    for (const Handovers::Handover& handover : std::views::reverse(made->second)) {
      if (handover.at <= time) break;
      if (handover.covers <= time || (handover.withinBlock && !inBlock)) continue;
      if (std::max(timeIn(seen, handover.place), relayed) >= handover.at) return true;
    }
  }
  return false;
}

bool Ordering::followsAtomic(std::uint32_t thread, Word place, Time time) const {
  return timeIn(threads_[thread].seen, place) > time;
}

}  // namespace gridlens::ptx
