#include "app/view/launch_part.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "app/model/warps.h"

#include "app/base/text.h"

namespace gridlens {
namespace {

struct Whereabouts {
  std::optional<Count> thread;
  std::optional<Point> place;
};

Whereabouts whereaboutsOf(const DrawContext& context) {
  if (const Focus* anchor = context.anchor)
    return {anchor->thread ? std::optional(anchor->thread->id) : std::nullopt, anchor->cell};
  const std::vector<Finding>& findings = context.result.analysis.findings;
  if (findings.empty() || context.concealed) return {};
  if (const std::optional<Count> number = findings.front().firstRecord) {
    const Record record = context.result.record(*number).value_or(Record());
    const Point place{record.x, record.y};
    return {context.trace().threadOf(*number), context.maps().onMap(place) ? std::optional(place) : std::nullopt};
  }
  const std::optional<Point> place = findings.front().firstPixel;
  const std::optional<Point> cell = place ? context.maps().layout.cellOf(*place) : std::nullopt;
  if (!cell) return {};
  const std::optional<Count> owner = context.maps().owners.first(context.maps().numberOf(*cell));
  return {owner ? std::optional(context.trace().threadOf(*owner)) : std::nullopt, place};
}

}  // namespace

std::string blockPositionText(Dim3 block, Dim3 grid) {
  return dimensionsOf(grid) == 1 ? std::to_string(block.x) : positionText(block, grid);
}

std::string tightPositionText(Dim3 at, Dim3 size) { return replaceAll(blockPositionText(at, size), " ", ""); }

Phrase LaunchPart::name(const LaunchResult& result) const {
  if (span == Span::automatic) return "the whole launch"_t;
  if (span == Span::row) {
    const MapLayout& layout = result.maps.layout;
    const auto [x, y, z] = layout.shape().coordinatesOf(place);
    if (layout.shape().depth > 1) return "row {0} of slice {1}"_t(y, z);
    return "row {0}"_t(layout.cellOf(place).value_or(Point()).y);
  }
  const Trace& trace = result.trace;
  const std::string position = blockPositionText(unflatten(thread / trace.threadsPerBlock(), trace.grid), trace.grid);
  if (span == Span::block) return "block {0}"_t(position);
  return "warp {0} of block {1}"_t(thread % trace.threadsPerBlock() / kWarpSize, position);
}

std::string LaunchPart::asSelection(const LaunchResult& result) const {
  if (span == Span::automatic) return {};
  const Trace& trace = result.trace;
  const MapLayout& layout = result.maps.layout;
  if (span == Span::row)
    return "row " + std::to_string(layout.wraps() ? layout.cellOf(place).value_or(Point()).y : place.y);
  const Dim3 block = unflatten(thread / trace.threadsPerBlock(), trace.grid);
  const std::string text =
      fmt::format("block {},{}", block.x, block.y) + (trace.grid.z > 1 ? fmt::format(",{}", block.z) : "");
  return span == Span::warp ? fmt::format("{} warp {}", text, thread % trace.threadsPerBlock() / kWarpSize) : text;
}

Count LaunchPart::threads(const Trace& trace) const {
  if (span == Span::automatic || trace.threads == 0) return trace.threads;
  const Count restOfBlock = trace.threadsPerBlock() - thread % trace.threadsPerBlock();
  return span == Span::warp ? std::min(kWarpSize, restOfBlock) : restOfBlock;
}

Span chosenSpan(const DrawContext& context) {
  return context.anchor && context.anchor->target.span != Span::automatic ? context.anchor->target.span : context.span;
}

LaunchPart partOf(const DrawContext& context, Span span) {
  const Trace& trace = context.trace();
  if (span == Span::automatic || trace.threads == 0) return {};  // a refused launch has no parts
  const Whereabouts at = whereaboutsOf(context);
  if (span == Span::row && (at.place || !at.thread)) return {span, 0, at.place.value_or(Point())};
  const Count thread = at.thread.value_or(0);
  if (span == Span::block) return {span, thread - thread % trace.threadsPerBlock()};
  return {Span::warp, thread - thread % trace.threadsPerBlock() % kWarpSize};
}

std::vector<Point> placesOfRow(const LaunchResult& result, const LaunchPart& part, Count most) {
  const MapLayout& layout = result.maps.layout;
  const Count length = layout.wraps() ? layout.size().x : std::llround(layout.sliceBox(0).w);
  const Count first = layout.wraps() ? part.place.x - part.place.x % length : 0;
  // The end holds the image's edge and some of what overhangs it.
  const Count edge = layout.wraps() ? length : layout.shape().width;
  const Count end = length <= most ? length : std::min(length, edge + most / 4);
  const Count tail = std::max<Count>(0, end - most / 2);
  const Count around = part.place.x - first;
  const Count head = length <= most || around >= tail ? 0 : std::max<Count>(0, around - most / 4);
  std::vector<Point> places;
  for (Count x = head; x < end; ++x) {
    if (layout.cellOf({first + x, part.place.y})) places.push_back({first + x, part.place.y});
    const bool endsHead = length > most && x + 1 == head + most / 2;
    if (endsHead) x = std::max(x, tail - 1);  // the middle of a long row is left out
  }
  return places;
}

std::vector<Count> recordsAt(const LaunchResult& result, std::span<const Point> places, Count most) {
  const Maps& maps = result.maps;
  std::set<Count> records;
  Count left = std::ssize(places);
  for (const Point place : places) {
    // Each place gets its share, so that a pile on the first does not push out the rest.
    const Count end = std::ssize(records) + (most - std::ssize(records)) / left--;
    maps.owners.forEach(maps.numberOf(maps.layout.cellOf(place).value_or(Point())), [&](Count record) {
      if (std::ssize(records) < end) records.insert(record);
      return std::ssize(records) < end;
    });
  }
  return {records.begin(), records.end()};
}

}  // namespace gridlens
