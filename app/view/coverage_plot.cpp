#include "app/view/coverage_plot.h"

#include "app/base/text.h"
#include "app/view/access_text.h"
#include "app/view/block_rulers.h"
#include "app/view/legend.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

struct Place {
  const RecordLists& lists;
  Count number;
};

// Inside the image a cell is a pixel and its writers; outside it is the threads that stand there.
Place placeOf(const DrawContext& context, Point at) {
  if (context.shape().contains(at)) return {context.maps().writers, context.shape().elementAt(at)};
  return {context.maps().owners, context.maps().placeOf(at)};
}

// A few faulty pixels in a large image are specks, so the first of each kind is enlarged and ringed.
void ringFirstFaults(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  if (context.concealed || context.playback.threadsRun || viewport.smallerSide() > context.em * 0.3) return;
  const CoverageCounts& pixels = context.result.analysis.coverage;
  for (const auto& [group, look] : {std::pair{pixels.duplicate, Look::duplicate}, {pixels.missed, Look::missed}}) {
    const Vec2 centre = viewport.rectOf(group.first).centre();
    if (group.count == 0 || !viewport.area.inset(-1).contains(centre)) continue;
    const double radius = context.em * 0.55;
    canvas.stroke(Rect::around(centre, Vec2(2, 2) * radius), context.palette.of(look), context.em * 0.15, radius);
    canvas.fill(Rect::around(centre, Vec2(0.25, 0.25) * context.em), context.palette.of(look));
  }
}

void drawFocus(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  if (!context.focus) return;
  drawOutline(canvas, context, viewport, context.focus->blockCells);
  if (context.focus->cell) drawSelection(canvas, context, viewport.rectOf(*context.focus->cell));
  const Visitor* thread = context.thread();
  if (!thread || !thread->record.misplaced()) return;
  // The arrow runs through the cells' corners, clear of their labels.
  const Vec2 offset = viewport.cell * 0.17;
  drawArrow(canvas, context, viewport.rectOf(thread->at()).corner() + offset,
            viewport.rectOf(context.shape().pixelOf(thread->record.index)).corner() + offset);
}

}  // namespace

Phrase CoveragePlot::title() const { return "Coverage"_t; }

Phrase CoveragePlot::note(const DrawContext& context) const {
  if (context.concealed) return {};
  const Count beyond = context.maps().beyondMap;
  if (beyond > 0) return "{0} more {0|thread lies|threads lie} beyond the map"_t(grouped(beyond));
  if (context.trace().kernel) return mapSubject(context.trace());
  return labelNote(context.labels, usualLabel());
}

std::vector<LegendEntry> CoveragePlot::legend(const DrawContext& context) const { return coverageLegend(context); }

Vec2 CoveragePlot::extent(const DrawContext& context) const {
  return {context.maps().coverage.width(), context.maps().coverage.height()};
}

Insets CoveragePlot::margins(const DrawContext& context, Vec2 room) const {
  const double em = context.em;
  Insets insets{rowNumbersWidth(context, context.maps().coverage.height()) + em * 0.7, em * 1.35, em * 0.3, em * 0.3};
  if (context.shape().depth > 1) insets.right += em * 2.8;
  if (!hasBlockRulers(context)) return insets;
  insets.top += em * 1.15;
  if (context.maps().coverage.height() == 1) return insets;
  // The rows' ruler spells out its name where that costs the cells little.
  const Vec2 cells = extent(context);
  const double cell = std::min((room.y - insets.top) / cells.y, 3 * em);
  const bool spelledOut = cell * context.trace().block.y >= em &&
                          room.x - insets.left - blockRulerWidth(context, true) >= cell * cells.x * 0.92;
  insets.left += blockRulerWidth(context, spelledOut);
  return insets;
}

FieldStyle CoveragePlot::fieldStyle(const DrawContext& context, const Viewport& viewport) const {
  const Dim3 block = context.trace().block;
  const double blockSide =
      context.trace().blocksAreRuns ? viewport.cell.y : std::min(viewport.cell.x * block.x, viewport.cell.y * block.y);
  const bool showsBlocks = blockSide >= context.em * 0.45 && !context.concealed;
  const Palette& palette = context.palette;
  const bool empty = context.concealed || context.playback.threadsRun;
  return {showsBlocks ? 1U : 0U, 2, empty ? palette.muted.faded(0.45) : palette.card.faded(0.85),
          showsBlocks ? palette.blockIdx.faded(std::min(1.0, blockSide / context.em / 2)) : Color()};
}

Sample CoveragePlot::sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const {
  const Maps& maps = context.maps();
  const Point at = patch.firstCell();
  const Place place = placeOf(context, at);
  const Look look = lookSoFar(context, patch.lookIn(maps.coverage), place.lists, place.number);
  Sample sample{Cell::of(context.palette, look)};
  const std::optional<Count> owner = style.blockColor.a > 0 ? maps.owners.first(maps.placeOf(at)) : std::nullopt;
  if (!owner) return sample;
  sample.block = context.result.blockOfRecord(*owner);
  const Count across = context.trace().grid.x;
  if (look == Look::covered && (sample.block % across + sample.block / across) % 2 == 1) {
    sample.cell = Cell::of(context.palette.coveredOtherBlock);
  }
  return sample;
}

void CoveragePlot::drawLabels(Canvas& canvas, const DrawContext& context, const Viewport& viewport,
                              const FieldStyle& style) const {
  const ThreadLabels labels(context, viewport.cell, usualLabel());
  if (!labels.readable()) return;
  const std::optional<TextStyle> badge = labelStyle(context, viewport.cell * 0.5, 2, 0.42, Font::codeBold);
  const CellRange range = viewport.visible();
  for (Count y = range.y0; y < range.y1; ++y) {
    for (Count x = range.x0; x < range.x1; ++x) {
      const Place place = placeOf(context, {x, y});
      std::optional<Count> first;
      Count run = 0;
      Count searched = 0;
      place.lists.forEach(place.number, [&](Count number) {
        if (context.hasRun(number) && ++run == 1) first = number;
        return ++searched < 100;
      });
      const std::optional<Record> record =
          first ? context.result.record(*first, context.shape().elementAt({x, y})) : std::nullopt;
      if (!first || !record) continue;
      const Rect rect = viewport.rectOf({x, y});
      const Color fill = sample(context, style, {0, x, y}).cell.fill();
      labels.draw(canvas, rect, *record, context.trace().threadOf(*first), fill);
      if (run == 1 || !badge || !place.lists.isComplete(place.number)) continue;
      drawLabel(canvas, {rect.right() - badge->size * 0.2, rect.y + badge->size * 0.55},
                run < 100 ? "×" + std::to_string(run) : "99+", badge->aligned(Align::right), fill);
    }
  }
}

void CoveragePlot::draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const {
  const FieldStyle style = fieldStyle(context, viewport);
  drawField(canvas, context, viewport, context.maps().coverage, style,
            [&](const Patch& patch) { return sample(context, style, patch); });
  const Rect shown = viewport.shown();
  drawColumnNumbers(canvas, context, viewport, shown.y - context.em * 0.75);
  drawRowNumbers(canvas, context, viewport, shown.x - context.em * 0.55);
  drawBlockRulers(canvas, context, viewport);
  {
    const ClipScope clip(canvas, viewport.area);
    drawLabels(canvas, context, viewport, style);
  }
  ringFirstFaults(canvas, context, viewport);
  drawSliceBorders(canvas, context, viewport, context.shape(), true);
  const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
  drawAccesses(canvas, context, viewport, context.trace().shown.buffer, 1);
  // Around small cells the frame stands off, so that it cannot hide a missed edge.
  const double frame = context.em * 0.15;
  const Rect image = viewport.toCanvas(Rect::at({}, {context.shape().width, context.shape().rows()}));
  if (viewport.smallerSide() > context.em * 0.5) {
    canvas.stroke(image, context.palette.text, frame);
  } else {
    canvas.stroke(image.inset(-frame * 1.5), context.palette.text, frame / 2);
  }
  drawFocus(canvas, context, viewport);
}

std::optional<Rect> CoveragePlot::locate(const DrawContext& /*context*/, const Focus& focus) const {
  return focus.cell ? std::optional(cellRect(*focus.cell)) : std::nullopt;
}

const Plot& coveragePlot() {
  static const CoveragePlot plot;
  return plot;
}

}  // namespace gridlens
