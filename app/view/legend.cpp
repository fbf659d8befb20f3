#include "app/view/legend.h"

#include "app/base/text.h"
#include "app/view/field.h"

namespace gridlens {
namespace {

TextStyle entryStyle(const DrawContext& context) { return {Font::text, context.em * 0.9, context.palette.text}; }

void add(std::vector<LegendEntry>& entries, const DrawContext& context, Look look, Count count, const Phrase& text) {
  if (count > 0) entries.push_back({Cell::of(context.palette, look), text(grouped(count))});
}

std::vector<Rect> placed(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries,
                         Rect area) {
  std::vector<Rect> boxes;
  Vec2 next = area.corner();
  for (const LegendEntry& entry : entries) {
    const Vec2 size{context.em * 1.5 + canvas.widthOf(context.say(entry.text), entryStyle(context)), context.em * 1.5};
    if (next.x > area.x && next.x + size.x > area.right() + 1e-6) next = {area.x, next.y + size.y};
    boxes.push_back(Rect::at(next, size));
    next.x += size.x + context.em * 1.2;
  }
  return boxes;
}

}  // namespace

std::vector<LegendEntry> threadLegend(const DrawContext& context) {
  std::vector<LegendEntry> entries;
  if (context.concealed) return entries;
  const Tally& tally = context.trace().tally;
  if (context.playback.threadsRun) {
    add(entries, context, Look::notRun, context.trace().threads - *context.playback.threadsRun,
        "{0} {0|thread|threads} not run yet"_t);
  }
  add(entries, context, Look::covered, tally.valid.count, "{0} valid {0|thread|threads}"_t);
  add(entries, context, Look::idle, tally.idle.count, "{0} idle {0|thread|threads}"_t);
  add(entries, context, Look::stray, tally.stray.count, "{0} stray {0|thread|threads}"_t);
  add(entries, context, Look::outOfBounds, tally.outOfBounds.count, "{0} out of bounds"_t);
  return entries;
}

std::vector<LegendEntry> coverageLegend(const DrawContext& context) {
  std::vector<LegendEntry> entries = threadLegend(context);
  if (context.concealed) return entries;
  const CoverageCounts& pixels = context.result.analysis.coverage;
  if (context.trace().shown.reads) {
    add(entries, context, Look::missed, pixels.missed.count, "{0} never read"_t);
    add(entries, context, Look::duplicate, pixels.duplicate.count, "{0} read by several threads"_t);
    return entries;
  }
  add(entries, context, Look::missed, pixels.missed.count, "{0} missed {0|pixel|pixels}"_t);
  add(entries, context, Look::duplicate, pixels.duplicate.count, "{0} duplicate {0|pixel|pixels}"_t);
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
    drawSwatch(canvas, context.palette, Rect::around(box.cutLeft(side, context.em * 0.42).centre(), {side, side}),
               entries[i].swatch);
    canvas.text(box.leftMiddle(), context.say(entries[i].text), entryStyle(context));
  }
}

}  // namespace gridlens
