#include "app/view/legend.h"

#include "app/base/text.h"
#include "app/model/kernel/comparison.h"
#include "app/view/access_text.h"
#include "app/view/field.h"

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

using StateCounts = std::array<Count, kThreadStates>;

// Of the threads that have run, unless counting them would slow each frame.
std::optional<StateCounts> statesSoFar(const DrawContext& context) {
  constexpr Count kMostCounted = 1 << 14;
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
    const auto look = static_cast<Look>(context.maps().threads.at(0, cell.x, cell.y));
    for (int state = 0; state < kThreadStates; ++state)
      counts.at(state) += look == lookOf(static_cast<ThreadState>(state)) ? 1 : 0;
  }
  return counts;
}

// Where `byElement`, the plot has cells only for the threads that touch the buffer, and the rest get no swatch.
std::vector<LegendEntry> stateLegend(const DrawContext& context, bool byElement) {
  std::vector<LegendEntry> entries;
  if (context.concealed) return entries;
  const Count run = context.playback.threadsRun.value_or(context.trace().threads);
  add(entries, context, Look::notRun, context.trace().threads - run, "{0} {0|thread|threads} not run yet"_t);
  const std::optional<StateCounts> counts = statesSoFar(context);
  if (!counts) {
    add(entries, context, Look::none, run, "{0} {0|has|have} run"_t);
    return entries;
  }
  const auto [idle, valid, stray, outOfBounds] = *counts;
  const Count offMap = byElement && !context.playback.threadsRun ? context.maps().outOfBoundsOffMap : 0;
  add(entries, context, Look::covered, valid, "{0} valid {0|thread|threads}"_t);
  const bool cooperate = threadsCooperate(context.trace());
  const Phrase inBlock = "{0} with no global access"_t;
  add(entries, context, Look::idle, byElement ? 0 : idle, cooperate ? inBlock : "{0} idle {0|thread|threads}"_t);
  add(entries, context, Look::stray, stray, "{0} stray {0|thread|threads}"_t);
  add(entries, context, Look::outOfBounds, outOfBounds - offMap, "{0} out of bounds"_t);
  add(entries, context, Look::none, offMap, "{0} out of bounds, not on this map"_t);
  add(entries, context, Look::none, byElement ? idle : 0, cooperate ? inBlock : "{0} idle, not on this map"_t);
  return entries;
}

}  // namespace

std::vector<LegendEntry> threadLegend(const DrawContext& context) { return stateLegend(context, false); }

std::vector<LegendEntry> coverageLegend(const DrawContext& context) {
  std::vector<LegendEntry> entries = stateLegend(context, context.trace().kernel != nullptr);
  // Nothing counts as missed before the last thread has run.
  if (context.concealed || context.playback.threadsRun) return entries;
  const CoverageCounts& counts = context.result.analysis.coverage;
  const auto name = [&](const Phrase& read, const Phrase& pixels, const Phrase& elements) {
    return context.trace().shown.reads ? read : context.trace().hasPixels() ? pixels : elements;
  };
  add(entries, context, Look::missed, counts.missed.count,
      name("{0} never read"_t, "{0} missed {0|pixel|pixels}"_t, "{0} missed {0|element|elements}"_t));
  add(entries, context, Look::duplicate, counts.duplicate.count,
      name("{0} read by several threads"_t, "{0} duplicate {0|pixel|pixels}"_t,
           "{0} duplicate {0|element|elements}"_t));
  if (const Comparison* comparison = shownComparison(context.trace())) {
    add(entries, context, Look::wrong, comparison->wrong.count, "{0} wrong {0|value|values}"_t);
  }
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
    if (hasSwatch(entries[i]))
      drawSwatch(canvas, context.palette, Rect::around(box.cutLeft(side, context.em * 0.42).centre(), {side, side}),
                 entries[i].swatch);
    canvas.text(box.leftMiddle(), context.say(entries[i].text), entryStyle(context));
  }
}

}  // namespace gridlens
