#include "app/view/legend.h"

#include "app/base/text.h"
#include "app/model/kernel/run.h"
#include "app/view/field.h"

namespace gridlens {
namespace {

TextStyle entryStyle(const Stage& stage) { return {Font::text, stage.em * 0.9, stage.palette.text}; }

void add(std::vector<LegendEntry>& entries, const Stage& stage, Look look, Count count, const Phrase& text) {
  if (count > 0) entries.push_back({Cell::of(stage.palette, look), text(grouped(count))});
}

std::vector<Rect> placed(Canvas& canvas, const Stage& stage, const std::vector<LegendEntry>& entries, Rect area) {
  std::vector<Rect> boxes;
  Vec2 next = area.corner();
  for (const LegendEntry& entry : entries) {
    const Vec2 size{stage.em * 1.5 + canvas.widthOf(stage.say(entry.text), entryStyle(stage)), stage.em * 1.5};
    if (next.x > area.x && next.x + size.x > area.right() + 1e-6) next = {area.x, next.y + size.y};
    boxes.push_back(Rect::at(next, size));
    next.x += size.x + stage.em * 1.2;
  }
  return boxes;
}

}  // namespace

std::vector<LegendEntry> threadLegend(const Stage& stage) {
  std::vector<LegendEntry> entries;
  if (stage.concealed) return entries;
  const Tally& tally = stage.trace().tally;
  if (stage.playback.threadsRun) {
    add(entries, stage, Look::notRun, stage.trace().threads - *stage.playback.threadsRun,
        "{0} {0|thread|threads} not run yet"_t);
  }
  add(entries, stage, Look::covered, tally.valid.count, "{0} valid {0|thread|threads}"_t);
  add(entries, stage, Look::idle, tally.idle.count, "{0} idle {0|thread|threads}"_t);
  add(entries, stage, Look::stray, tally.stray.count, "{0} stray {0|thread|threads}"_t);
  add(entries, stage, Look::outOfBounds, tally.outOfBounds.count, "{0} out of bounds"_t);
  return entries;
}

std::vector<LegendEntry> coverageLegend(const Stage& stage) {
  std::vector<LegendEntry> entries = threadLegend(stage);
  if (stage.concealed) return entries;
  const PixelCensus& pixels = stage.exhibit.analysis.pixels;
  if (stage.trace().kernel && stage.trace().kernel->binding.showsReads) {
    add(entries, stage, Look::missed, pixels.missed.count, "{0} never read"_t);
    add(entries, stage, Look::duplicate, pixels.duplicate.count, "{0} read by several threads"_t);
    return entries;
  }
  add(entries, stage, Look::missed, pixels.missed.count, "{0} missed {0|pixel|pixels}"_t);
  add(entries, stage, Look::duplicate, pixels.duplicate.count, "{0} duplicate {0|pixel|pixels}"_t);
  return entries;
}

Vec2 legendSize(Canvas& canvas, const Stage& stage, const std::vector<LegendEntry>& entries, double width) {
  Vec2 size;
  for (const Rect& box : placed(canvas, stage, entries, {0, 0, width, 0}))
    size = {std::max(size.x, box.right()), box.bottom()};
  return size;
}

void drawLegend(Canvas& canvas, const Stage& stage, const std::vector<LegendEntry>& entries, Rect area) {
  const std::vector<Rect> boxes = placed(canvas, stage, entries, area);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Rect box = boxes[i];
    const double side = stage.em * 1.08;
    drawSwatch(canvas, stage.palette, Rect::around(box.cutLeft(side, stage.em * 0.42).centre(), {side, side}),
               entries[i].swatch);
    canvas.text(box.leftMiddle(), stage.say(entries[i].text), entryStyle(stage));
  }
}

}  // namespace gridlens
