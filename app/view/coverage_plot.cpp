#include "app/view/coverage_plot.h"

#include "app/base/text.h"
#include "app/model/kernel/comparison.h"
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
Place placeOf(const DrawContext& context, Point cell) {
  const std::optional<Point> at = context.maps().layout.placeAt(cell);
  if (at && context.shape().contains(*at)) return {context.maps().writers, context.shape().elementAt(*at)};
  return {context.maps().owners, context.maps().numberOf(cell)};
}

std::optional<Rect> rectOfPlace(const DrawContext& context, const Viewport& viewport, Point at) {
  const std::optional<Point> cell = context.maps().layout.cellOf(at);
  return cell ? std::optional(viewport.rectOf(*cell)) : std::nullopt;
}

// The overhang would tell how large the grid is.
bool hidesOverhang(const DrawContext& context) { return context.concealed && context.hidesGrid; }

// A few faulty pixels in a large image are specks, so the first of each kind is enlarged and ringed.
void ringFirstFaults(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  if (context.concealed || context.playback.threadsRun || viewport.smallerSide() > context.em * 0.3) return;
  const CoverageCounts& pixels = context.result.analysis.coverage;
  const Comparison* comparison = shownComparison(context.trace());
  const ElementGroup wrong = comparison ? comparison->wrong : ElementGroup();
  for (const auto& [group, look] :
       {std::pair{pixels.duplicate, Look::duplicate}, {wrong, Look::wrong}, {pixels.missed, Look::missed}}) {
    const Vec2 centre = rectOfPlace(context, viewport, group.first).value_or(Rect()).centre();
    if (group.count == 0 || !viewport.area.inset(-1).contains(centre)) continue;
    const double radius = context.em * 0.55;
    canvas.stroke(Rect::around(centre, Vec2(2, 2) * radius), context.palette.of(look), context.em * 0.15, radius);
    canvas.fill(Rect::around(centre, Vec2(0.25, 0.25) * context.em), context.palette.of(look));
  }
}

void drawFocus(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  if (!context.focus) return;
  drawOutline(canvas, context, viewport, context.focus->blockCells);
  if (const auto rect = context.focus->cell ? rectOfPlace(context, viewport, *context.focus->cell) : std::nullopt)
    drawSelection(canvas, context, *rect);
  const Visitor* thread = context.thread();
  if (!thread || !thread->record.misplaced()) return;
  const std::optional<Rect> from = rectOfPlace(context, viewport, thread->at());
  const std::optional<Rect> to = rectOfPlace(context, viewport, context.shape().pixelOf(thread->record.index));
  if (from && to && context.shape().pixelOf(thread->record.index) != thread->at())
    drawArrow(canvas, context, *from, *to);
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
  const MapLayout& layout = context.maps().layout;
  if (hidesOverhang(context) && layout.isPlain()) return {context.shape().width, context.shape().height};
  if (hidesOverhang(context) && layout.wraps())
    return {layout.size().x, layout.cellOf({context.shape().width - 1, 0}).value_or(Point()).y + 1};
  return {context.maps().coverage.width(), context.maps().coverage.height()};
}

Insets CoveragePlot::margins(const DrawContext& context, Vec2 room) const {
  const double em = context.em;
  const Insets insets{rowNumbersWidth(context, context.maps().layout) + em * 0.7, em * 1.35, em * 0.3, em * 0.3};
  return context.concealed && context.onPaper ? insets : withBlockRulers(context, insets, room);
}

FieldStyle CoveragePlot::fieldStyle(const DrawContext& context, const Viewport& viewport) const {
  const Dim3 block = context.trace().block;
  const MapLayout& layout = context.maps().layout;
  const Count rows = layout.wraps() ? ceilDivide(Count{block.x} * block.y, layout.size().x) : block.y;
  const double blockSide = context.trace().blocksAreRuns
                               ? viewport.cell.y
                               : std::min(viewport.cell.x * block.x, viewport.cell.y * static_cast<double>(rows));
  const bool showsBlocks = blockSide >= context.em * 0.45 && !context.concealed;
  const Palette& palette = context.palette;
  const bool empty = context.concealed || context.playback.threadsRun;
  // In grey, only its weight tells the image's border from a block's.
  const Color blocks = palette.isGrey() ? Color::grey(130) : palette.blockIdx;
  return {showsBlocks ? 1U : 0U, 2, empty ? palette.muted.faded(0.45) : palette.card.faded(0.85),
          showsBlocks ? blocks.faded(std::min(1.0, blockSide / context.em / 2)) : Color()};
}

Sample CoveragePlot::sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const {
  const Maps& maps = context.maps();
  const Point at = patch.firstCell();
  const Place place = placeOf(context, at);
  const Look finalLook = patch.lookIn(maps.coverage);
  if (context.concealed && (!maps.layout.placeAt(at) || (hidesOverhang(context) && &place.lists == &maps.owners)))
    return {};
  const Look look = lookSoFar(context, finalLook, place.lists, place.number);
  Sample sample{Cell::of(context.palette, look)};
  const std::optional<Count> owner = style.blockColor.a > 0 ? maps.owners.first(maps.numberOf(at)) : std::nullopt;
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
          first ? context.result.record(
                      *first, context.shape().elementAt(context.maps().layout.placeAt({x, y}).value_or(Point())))
                : std::nullopt;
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
  const MapLayout& layout = context.maps().layout;
  drawColumnNumbers(canvas, context, viewport, shown.y - context.em * 0.75, &layout);
  drawRowNumbers(canvas, context, viewport, shown.x - context.em * 0.55, layout);
  drawBlockRulers(canvas, context, viewport);
  {
    const ClipScope clip(canvas, viewport.area);
    drawLabels(canvas, context, viewport, style);
  }
  ringFirstFaults(canvas, context, viewport);
  drawSliceNames(canvas, context, viewport, layout);
  const ClipScope clip(canvas, viewport.area.inset(-context.em * 0.3));
  drawBorder(canvas, context, viewport, layout, context.palette.text,
             context.em * (context.palette.isGrey() ? 0.26 : 0.15));
  drawAccesses(canvas, context, viewport, context.trace().shown.buffer, layout);
  drawFocus(canvas, context, viewport);
}

std::optional<Target> CoveragePlot::pick(const DrawContext& context, Vec2 cells) const {
  const std::optional<Target> cell = Plot::pick(context, cells);
  const std::optional<Point> at = cell ? context.maps().layout.placeAt(cell->at) : std::nullopt;
  return at ? std::optional(Target::cell(*at)) : std::nullopt;
}

// Over the gap between two slices.
std::optional<Target> CoveragePlot::walk(const DrawContext& context, const Focus& focus, Point step) const {
  const std::optional<Rect> from = locate(context, focus);
  if (!from) return pick(context, {0.5, 0.5});
  const Vec2 by(step.x, step.y);
  for (Vec2 at = from->centre() + by; Rect::at({}, extent(context)).contains(at); at = at + by) {
    if (const std::optional<Target> target = pick(context, at)) return target;
  }
  return std::nullopt;
}

std::optional<Rect> CoveragePlot::locate(const DrawContext& context, const Focus& focus) const {
  const std::optional<Point> cell = focus.cell ? context.maps().layout.cellOf(*focus.cell) : std::nullopt;
  return cell ? std::optional(cellRect(*cell)) : std::nullopt;
}

const Plot& coveragePlot() {
  static const CoveragePlot plot;
  return plot;
}

}  // namespace gridlens
