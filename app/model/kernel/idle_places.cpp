#include "app/model/kernel/idle_places.h"

#include <algorithm>
#include <bit>

#include "app/model/kernel/launch.h"
#include "app/model/warps.h"

namespace gridlens {
namespace {

// A thread with more elements loops over the data, and has no one place.
constexpr std::size_t kLargestFootprint = 16;
// The steps are checked against this many stretches of the buffer, which for a small one is all of it.
constexpr Count kStretchesChecked = 64;
constexpr Count kStretchLength = 2048;

std::array<Count, 3> shifted(std::array<Count, 3> from, const std::array<Count, 3>& step, Count times) {
  for (std::size_t axis = 0; axis < from.size(); ++axis) from[axis] += step[axis] * times;
  return from;
}

}  // namespace

std::optional<IdlePlaces> IdlePlaces::of(const Trace& trace) {
  if (!trace.kernel || trace.threads == 0 || !trace.shownBuffer() || !trace.kernel->result.complete)
    return std::nullopt;
  const bool mayHaveHelpers = trace.threadsCooperate() && trace.tally.outOfBounds.count == 0;
  if (trace.tally.idle.count == 0 && !mayHaveHelpers) return std::nullopt;
  for (Count base = 0; base < trace.threadsPerBlock(); ++base) {
    const std::vector<Count> elements = trace.elementsOf(base, kLargestFootprint + 1);
    if (elements.size() > kLargestFootprint) break;
    if (elements.empty() || elements.front() < 0 || elements.back() >= trace.shownBuffer()->count()) continue;
    for (const bool byElement : {false, true}) {
      IdlePlaces places;
      places.byElement_ = byElement;
      places.fit(trace, base, elements);
      places.placesHelpers_ = mayHaveHelpers && !byElement && places.isPastEdge(trace, trace.threads - 1);
      if (trace.tally.idle.count == 0 && !places.placesHelpers_) return std::nullopt;
      if (places.holdsForActiveThreads(trace) && places.leavesOthersAlone(trace)) return places;
    }
    break;
  }
  return std::nullopt;
}

IdlePlaces::Indices IdlePlaces::indicesOf(const Trace& trace, Count thread) {
  const Dim3 local = unflatten(thread % trace.threadsPerBlock(), trace.block);
  const Dim3 block = unflatten(thread / trace.threadsPerBlock(), trace.grid);
  return {local.x, local.y, local.z, block.x, block.y, block.z};
}

IdlePlaces::Position IdlePlaces::positionOf(const Trace& trace, Count element) const {
  if (byElement_) return {element, 0, 0};
  const auto [x, y, z] = trace.shape().coordinatesOf(trace.shape().pixelOf(element));
  return {x, y, z};
}

void IdlePlaces::fit(const Trace& trace, Count base, const std::vector<Count>& elements) {
  base_ = indicesOf(trace, base);
  origin_ = positionOf(trace, elements.front());
  for (const Count element : elements) footprint_.push_back(shifted(positionOf(trace, element), origin_, -1));
  const Indices sizes{trace.block.x, trace.block.y, trace.block.z, trace.grid.x, trace.grid.y, trace.grid.z};
  // The step from `thread` to the one whose id is `apart` larger, if that is active.
  const auto stepOf = [&](Count thread, Count apart) -> std::optional<Position> {
    const std::optional<Position> from = predict(trace, thread);
    const std::vector<Count> next = from ? trace.elementsOf(thread + apart, kLargestFootprint) : std::vector<Count>();
    if (next.empty() || next.front() < 0 || next.front() >= trace.shownBuffer()->count()) return std::nullopt;
    return shifted(positionOf(trace, next.front()), *from, -1);
  };
  Count apart = 1;
  for (std::size_t axis = 0; axis < sizes.size(); apart *= sizes[axis++]) {
    if (base_[axis] + 1 == sizes[axis]) continue;
    if (axis < 3) steps_[axis] = stepOf(base, apart);
    // Any thread of the next block will do: a guard may have sent the base's twin away.
    for (Count thread = 0; axis >= 3 && !steps_[axis] && thread < trace.threadsPerBlock(); ++thread)
      steps_[axis] = stepOf(thread, apart);
  }
}

std::optional<IdlePlaces::Position> IdlePlaces::predict(const Trace& trace, Count thread) const {
  const Indices indices = indicesOf(trace, thread);
  Position position = origin_;
  for (std::size_t axis = 0; axis < indices.size(); ++axis) {
    if (indices[axis] == base_[axis]) continue;
    if (!steps_[axis]) return std::nullopt;
    position = shifted(position, *steps_[axis], indices[axis] - base_[axis]);
  }
  return position;
}

bool IdlePlaces::holdsForActiveThreads(const Trace& trace) const {
  const ptx::Coverage& coverage = trace.kernel->observed->coverage.at(trace.shown);
  const Count count = trace.shownBuffer()->count();
  bool holds = true;
  const auto check = [&](Count element, Count thread) {
    const std::optional<Position> first = predict(trace, thread);
    holds = holds && first && std::ranges::count(footprint_, shifted(positionOf(trace, element), *first, -1)) > 0;
  };
  const Count apart = std::max(kStretchLength, count / kStretchesChecked);
  for (Count first = 0; first < count && holds; first += apart)
    coverage.forEachThread(first, std::min(count, first + kStretchLength), check);
  coverage.forEachThread(std::max<Count>(0, count - kStretchLength), count, check);
  return holds;
}

bool IdlePlaces::leavesOthersAlone(const Trace& trace) {
  const ptx::Coverage& coverage = trace.kernel->observed->coverage.at(trace.shown);
  const BufferShape shape = trace.shape();
  std::uint8_t taken = 0;
  forEach(trace, [&](Count /*thread*/, const Record& record) {
    const auto [x, y, z] = shape.coordinatesOf({record.x, record.y});
    reach_ = {std::max(reach_.x, x), std::max(reach_.y, y), std::max(reach_.z, z)};
    if (!taken && shape.contains({record.x, record.y})) coverage.mark(record.index, {&taken, 1}, {1, 1, 1});
  });
  return !taken;
}

std::optional<Record> IdlePlaces::recordAt(const Trace& trace, Count thread, Position position) const {
  const BufferShape shape = trace.shape();
  if (std::ranges::min(position) < 0 || std::ranges::max(position) > kMostThreadsDrawn) return std::nullopt;
  const auto [x, y, z] = position;
  const Point place = byElement_ && shape.rows() > 1 ? shape.pixelOf(x) : shape.placeOf({x, y, z});
  const Count index = (z * shape.height + y) * shape.pitch + x;
  if (index > INT32_MAX || place.y > INT32_MAX) return std::nullopt;
  return Record::of(unflatten(thread / trace.threadsPerBlock(), trace.grid),
                    unflatten(thread % trace.threadsPerBlock(), trace.block), static_cast<int>(place.x),
                    static_cast<int>(place.y), static_cast<int>(index), ThreadState::idle, false);
}

std::optional<Record> IdlePlaces::recordOf(const Trace& trace, Count thread) const {
  const std::optional<Position> position = predict(trace, thread);
  return position ? recordAt(trace, thread, *position) : std::nullopt;
}

bool IdlePlaces::isPastEdge(const Trace& trace, Count thread) const {
  const std::optional<Position> first = predict(trace, thread);
  const BufferShape shape = trace.shape();
  return first && std::ranges::all_of(footprint_, [&](const Position& offset) {
           const auto [x, y, z] = shifted(*first, offset, 1);
           return x >= shape.width || y >= shape.height || z >= shape.depth;
         });
}

void IdlePlaces::forEach(const Trace& trace, const std::function<void(Count, const Record&)>& visit) const {
  const Count warps = warpsPerBlock(trace);
  for (Count block = 0; block < volume(trace.grid); ++block) {
    const ptx::BlockStart start{block, static_cast<std::uint32_t>(trace.threadsPerBlock())};
    const bool hasHelpers = placesHelpers_ && isPastEdge(trace, (block + 1) * trace.threadsPerBlock() - 1);
    for (std::uint32_t warp = 0; warp < warps; ++warp) {
      ptx::LaneMask idle = start.lanesOf(warp) & ~trace.kernel->observed->bounds.ofWarp(block * warps + warp).active;
      for (ptx::LaneMask rest = hasHelpers ? start.lanesOf(warp) : 0; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        if (isPastEdge(trace, start.threadAt(warp, lane))) idle |= ptx::LaneMask{1} << lane;
      }
      for (; idle != 0; idle &= idle - 1) {
        const Count thread = start.threadAt(warp, std::countr_zero(idle));
        const std::optional<Position> first = predict(trace, thread);
        for (std::size_t i = 0; first && i < footprint_.size(); ++i) {
          if (const auto record = recordAt(trace, thread, shifted(*first, footprint_[i], 1))) visit(thread, *record);
        }
      }
    }
  }
}

}  // namespace gridlens
