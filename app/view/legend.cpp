#include "app/view/legend.h"

#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/model/kernel/suspects.h"
#include "app/view/access_text.h"
#include "app/view/backdrop.h"

namespace gridlens {
namespace {

TextStyle entryStyle(const DrawContext& context) { return {Font::text, context.em * 0.9, context.palette.text}; }

bool hasSwatch(const LegendEntry& entry) { return entry.swatch.fill().a > 0; }

void add(std::vector<LegendEntry>& entries, const DrawContext& context, Look look, Count count, const Phrase& text) {
  if (count > 0) entries.push_back({Cell::of(context.palette, look), text(grouped(count))});
}

std::vector<Rect> placed(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries,
                         Rect area) {
  std::vector<Rect> boxes;
  Vec2 next = area.corner();
  for (const LegendEntry& entry : entries) {
    const Vec2 size{
        (hasSwatch(entry) ? context.em * 1.5 : 0) + canvas.widthOf(context.say(entry.text), entryStyle(context)),
        context.em * 1.5};
    if (next.x > area.x && next.x + size.x > area.right() + 1e-6) next = {area.x, next.y + size.y};
    boxes.push_back(Rect::at(next, size));
    next.x += size.x + context.em * 1.2;
  }
  return boxes;
}

constexpr Count kMostCounted = 1 << 14;

// Of the threads that have run, unless counting them would slow each frame.
std::optional<StateCounts> statesSoFar(const DrawContext& context) {
  const Trace& trace = context.trace();
  const Tally& tally = trace.tally;
  if (!context.playback.threadsRun)
    return StateCounts{tally.idle.count, tally.valid.count, tally.stray.count, tally.outOfBounds.count};
  if (trace.threads > kMostCounted) return std::nullopt;
  StateCounts counts{};
  for (Count turn = 0; turn < *context.playback.threadsRun; ++turn) {
    const Count id = context.playback.threadAt(trace, turn);
    const Point cell = context.maps().launch.packedCell(unflatten(id / trace.threadsPerBlock(), trace.grid),
                                                        unflatten(id % trace.threadsPerBlock(), trace.block));
    const auto look = static_cast<Look>(context.maps().threads().looks.at(0, cell.x, cell.y));
    for (int state = 0; state < kThreadStates; ++state)
      counts.at(state) += look == lookOf(static_cast<ThreadState>(state)) ? 1 : 0;
  }
  return counts;
}

// The cells that one thread writes, of those that have run. Nothing where counting them would slow each frame.
std::optional<Count> coveredSoFar(const DrawContext& context) {
  const Maps& maps = context.maps();
  if (!context.playback.threadsRun) return maps.coverage().cellsOf(Look::covered);
  if (context.shape().elements() > kMostCounted) return std::nullopt;
  Count covered = 0;
  maps.layout.forEachRun([&](Point first, Point cell, Count count) {
    for (Count i = 0; i < count; ++i) {
      const Look look = Patch{0, cell.x + i, cell.y}.lookIn(maps.coverage().looks);
      covered += lookSoFar(context, look, maps.writers, context.shape().elementAt(first) + i) == Look::covered ? 1 : 0;
    }
  });
  return covered;
}

// The threads that have not run, and the states of the rest if those are known.
std::optional<StateCounts> addPlayback(std::vector<LegendEntry>& entries, const DrawContext& context) {
  const Count run = context.playback.threadsRun.value_or(context.trace().threads);
  add(entries, context, Look::notRun, context.trace().threads - run, "{0} {0|thread|threads} not run yet"_t);
  const std::optional<StateCounts> counts = statesSoFar(context);
  if (!counts) add(entries, context, Look::none, run, "{0} {0|has|have} run"_t);
  return counts;
}

// A swatch counts what has its colour: blue is called threads only where each thread has one blue cell.
void addCovered(std::vector<LegendEntry>& entries, const DrawContext& context, Count valid) {
  const Tally& tally = context.trace().tally;
  const bool oneEach =
      tally.misplaced.count == 0 && context.maps().coverage().cellsOf(Look::covered) == tally.valid.count;
  const std::optional<Count> cells = oneEach ? std::nullopt : coveredSoFar(context);
  const std::size_t before = entries.size();
  if (cells) {
    add(entries, context, Look::covered, *cells, placesText(context.trace(), Look::covered));
  } else {
    add(entries, context, oneEach ? Look::covered : Look::none, valid,
        threadsText(context.trace(), ThreadState::valid));
  }
  if (entries.size() > before) entries.back().isPicture = backdropPicture(context, context.backdrop) != nullptr;
}

// Threads may share a cell, have several, or have none.
void addOffImage(std::vector<LegendEntry>& entries, const DrawContext& context, ThreadState state, Count threads,
                 Count offMap) {
  const Phrase text = threadsText(context.trace(), state);
  if (context.playback.threadsRun) return add(entries, context, lookOf(state), threads, text);
  const Count cells = context.maps().coverage().cellsOf(lookOf(state));
  const Phrase named = text(grouped(threads - offMap));
  if (threads > offMap) {
    entries.push_back(
        {Cell::of(context.palette, cells > 0 ? lookOf(state) : Look::none),
         cells == 0 || cells == threads - offMap ? named : "{0}; {1} {1|cell|cells}"_t(named, grouped(cells))});
  }
  if (offMap > 0) entries.push_back({{}, "{0}, not on this map"_t(text(grouped(offMap)))});
}

}  // namespace

Phrase threadsText(const Trace& trace, ThreadState state) {
  switch (state) {
    case ThreadState::valid: return "{0} valid {0|thread|threads}"_t;
    case ThreadState::idle:
      return trace.threadsCooperate() ? "{0} with no global access"_t : "{0} idle {0|thread|threads}"_t;
    case ThreadState::stray: return "{0} stray {0|thread|threads}"_t;
    default: return "{0} out of bounds"_t;
  }
}

Phrase placesText(const Trace& trace, Look look) {
  const auto name = [&](const Phrase& read, const Phrase& pixels, const Phrase& elements) {
    return trace.shown.reads ? read : trace.hasPixels() ? pixels : elements;
  };
  switch (look) {
    case Look::covered:
      // Atomics never count as a second write, so these elements may have had any number.
      if (!trace.shown.reads && isUsedSo(trace, trace.shown.buffer, &PointerUse::atomic))
        return "{0} {0|element|elements} updated"_t;
      return name("{0} read by one thread"_t, "{0} {0|pixel|pixels} written once"_t,
                  "{0} {0|element|elements} written once"_t);
    case Look::missed:
      return name("{0} never read"_t, "{0} missed {0|pixel|pixels}"_t, "{0} missed {0|element|elements}"_t);
    case Look::duplicate:
      if (Suspects(trace).raced) return "{0} {0|element|elements} that threads race for"_t;
      return name("{0} read by several threads"_t, "{0} {0|pixel|pixels} written more than once"_t,
                  "{0} {0|element|elements} written more than once"_t);
    case Look::wrong:
      return Suspects(trace).undefined ? "{0} undefined {0|value|values}"_t : "{0} wrong {0|value|values}"_t;
    case Look::outOfBounds: return "{0} outside the buffer"_t;
    default: return "{0} of padding"_t;
  }
}

std::vector<LegendEntry> stateLegend(const DrawContext& context, const StateCounts& counts) {
  std::vector<LegendEntry> entries;
  for (const ThreadState state : {ThreadState::valid, ThreadState::idle, ThreadState::stray, ThreadState::outOfBounds})
    add(entries, context, lookOf(state), counts.at(static_cast<std::size_t>(state)),
        threadsText(context.trace(), state));
  return entries;
}

std::vector<LegendEntry> threadLegend(const DrawContext& context) {
  std::vector<LegendEntry> entries;
  if (const std::optional<StateCounts> counts = context.concealed ? std::nullopt : addPlayback(entries, context))
    std::ranges::move(stateLegend(context, *counts), std::back_inserter(entries));
  return entries;
}

std::vector<LegendEntry> coverageLegend(const DrawContext& context) {
  std::vector<LegendEntry> entries;
  const std::optional<StateCounts> counts = context.concealed ? std::nullopt : addPlayback(entries, context);
  if (!counts) return entries;
  const CoverageChart& chart = context.maps().coverage();
  const auto [idle, valid, stray, outOfBounds] = *counts;
  addCovered(entries, context, valid);
  if (const auto& places = context.maps().idlePlaces; places && places->placesHelpers() && chart.idleOnMap > idle) {
    add(entries, context, Look::idle, chart.idleOnMap, "{0} {0|thread|threads} past the edge"_t);
  } else {
    addOffImage(entries, context, ThreadState::idle, idle, chart.idleOffMap);
  }
  addOffImage(entries, context, ThreadState::stray, stray, 0);
  addOffImage(entries, context, ThreadState::outOfBounds, outOfBounds, chart.outOfBoundsOffMap);
  // Nothing counts as missed before the last thread has run.
  if (context.playback.threadsRun) return entries;
  for (const Look look : {Look::missed, Look::duplicate, Look::wrong})
    add(entries, context, look, chart.cellsOf(look), placesText(context.trace(), look));
  add(entries, context, Look::none, context.trace().tally.misplaced.count,
      "{0} {0|thread writes|threads write} the wrong pixel"_t);
  return entries;
}

Vec2 legendSize(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, double width) {
  Vec2 size;
  for (const Rect& box : placed(canvas, context, entries, {0, 0, width, 0}))
    size = {std::max(size.x, box.right()), box.bottom()};
  return size;
}

void drawLegend(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, Rect area) {
  const std::vector<Rect> boxes = placed(canvas, context, entries, area);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Rect box = boxes[i];
    const double side = context.em * 1.08;
    if (hasSwatch(entries[i])) {
      const Rect swatch = Rect::around(box.cutLeft(side, context.em * 0.42).centre(), {side, side});
      entries[i].isPicture ? drawBackdropSwatch(canvas, context.palette, swatch)
                           : drawSwatch(canvas, context.palette, swatch, entries[i].swatch);
    }
    canvas.text(box.leftMiddle(), context.say(entries[i].text), entryStyle(context));
  }
}

}  // namespace gridlens
