#include "app/view/coverage_plot.h"

#include <cmath>

#include "app/base/text.h"
#include "app/model/kernel/comparison.h"
#include "app/view/access_text.h"
#include "app/view/backdrop.h"
#include "app/view/block_rulers.h"
#include "app/view/legend.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

struct Place {
  const PlaceLists& lists;
  Count number;
};

// Inside the image a cell is a pixel and its writers; outside it is the threads that stand there.
Place placeOf(const DrawContext& context, Point cell) {
  const std::optional<Point> at = context.maps().layout.placeAt(cell);
  const BufferShape& shape = context.maps().layout.shape();
  if (at && shape.contains(*at)) return {context.maps().writers, shape.elementAt(*at)};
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
    if (group.count == 0 || group.count > pixels.total / 20 || !viewport.area.inset(-1).contains(centre)) continue;
    const double radius = context.em * 0.55;
    canvas.stroke(Rect::around(centre, Vec2(2, 2) * radius), context.palette.of(look), context.em * 0.15, radius);
    canvas.fill(Rect::around(centre, Vec2(0.25, 0.25) * context.em), context.palette.of(look));
  }
}

void drawLanding(Canvas& canvas, const DrawContext& context, const Viewport& viewport, const Record& record,
                 Color color) {
  if (!record.misplaced()) return;
  const Point landing = context.shape().pixelOf(record.index);
  const std::optional<Rect> from = rectOfPlace(context, viewport, {record.x, record.y});
  const std::optional<Rect> to = rectOfPlace(context, viewport, landing);
  if (from && to && landing != Point{record.x, record.y}) drawArrow(canvas, context, *from, *to, color);
}

// Where the selected thread's write lands, or else the first that goes astray. More arrows would hide the numbers.
void drawFirstLanding(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  if (const Visitor* thread = context.thread())
    return drawLanding(canvas, context, viewport, thread->record, context.palette.selection);
  if (context.concealed || context.playback.threadsRun || viewport.smallerSide() < context.em) return;
  for (const Finding& finding : context.result.analysis.findings) {
    if (!finding.firstRecord || (finding.code != FindingCode::misplaced && finding.code != FindingCode::stray))
      continue;
    const std::optional<Record> record = context.result.record(*finding.firstRecord);
    if (record && landsElsewhere(context.shape(), *record))
      return drawLanding(canvas, context, viewport, *record, context.palette.bad);
  }
}

void drawFocus(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  if (!context.focus) return;
  drawOutline(canvas, context, viewport, context.focus->blockCells);
  if (const auto rect = context.focus->cell ? rectOfPlace(context, viewport, *context.focus->cell) : std::nullopt)
    drawSelection(canvas, context, *rect);
}

struct Arrivals {
  std::optional<Count> first;
  Count count = 0;
};
constexpr Count kMostArrivals = 100;

// The records of a place that have run.
Arrivals arrivalsAt(const DrawContext& context, const Place& place) {
  Arrivals arrivals;
  Count searched = 0;
  place.lists.forEach(place.number, [&](Count number) {
    if (context.hasRun(number) && ++arrivals.count == 1) arrivals.first = number;
    return ++searched < kMostArrivals;
  });
  return arrivals;
}

// Which block stands at a cell, or which group of blocks where they are too small for lines of their own.
std::optional<Point> blockGroupAt(const DrawContext& context, const Patch& patch, int shift) {
  const Point at = patch.firstCell();
  const CoverageChart& chart = context.maps().coverage();
  if (patch.level > 0 && chart.blockAxes.ofColumns && chart.blockAxes.ofRows) {
    const Point block{chart.blockOfColumn[at.x], chart.blockOfRow[at.y]};
    return block.x < 0 || block.y < 0 ? std::nullopt : std::optional(Point{block.x >> shift, block.y >> shift});
  }
  const std::optional<Count> owner = context.maps().firstOwner(at);
  if (!owner) return std::nullopt;
  const Count block = context.result.blockOfRecord(*owner);
  if (blocksFollowRows(context)) return Point{block >> shift, 0};
  const Count across = context.trace().grid.x;
  return Point{block % across >> shift, block / across >> shift};
}

// A picture is drawn finely, but a fault on it must be more than a dot. Most lie along the far edges, where the larger
// patch may be a sliver itself, so the one before it counts too.
std::optional<Look> enlargedFault(const DrawContext& context, const Patch& patch) {
  const Pyramid& looks = context.maps().coverage().looks;
  const int up = std::min(context.onPaper ? 2 : 1, looks.levels() - 1 - patch.level);
  const int level = patch.level + up;
  const Point last{(looks.width() - 1) >> level, (looks.height() - 1) >> level};
  const Point own{patch.x >> up, patch.y >> up};
  const Point edge{own.x + 1 == last.x ? last.x : own.x, own.y + 1 == last.y ? last.y : own.y};
  const Look look = std::max(Patch{level, own.x, own.y}.lookIn(looks), Patch{level, edge.x, edge.y}.lookIn(looks));
  return look > Look::stray ? std::optional(look) : std::nullopt;
}

class PictureMap final : public CoveragePlot {
  bool showsBackdrop() const override { return true; }
};

}  // namespace

Phrase CoveragePlot::title() const { return "Coverage"_t; }

Phrase CoveragePlot::note(const DrawContext& context) const {
  if (context.concealed) return {};
  const Count beyond = context.maps().coverage().beyondMap;
  if (beyond > 0) return "{0} more {0|thread lies|threads lie} beyond the map"_t(grouped(beyond));
  if (context.trace().kernel) return mapSubject(context.trace());
  const Tally& tally = context.trace().tally;
  if (context.labels == CellLabel::automatic && tally.misplaced.count + tally.stray.count > 0)
    return "{0} · →: the pixel that it writes"_t(labelNote(context.labels, usualLabel()));
  return labelNote(context.labels, usualLabel());
}

std::vector<LegendEntry> CoveragePlot::legend(const DrawContext& context) const { return coverageLegend(context); }

DrawContext CoveragePlot::asDrawn(DrawContext context, Vec2 cell) const {
  if (!showsBackdrop() || context.concealed) context.backdrop = Backdrop::none;
  if (context.backdrop == Backdrop::automatic) {
    DrawContext numbered = context;
    if (context.labels == CellLabel::none) numbered.labels = CellLabel::automatic;
    context.backdrop = ThreadLabels(numbered, cell, usualLabel()).readable() ? Backdrop::none : usualBackdrop(context);
  }
  return Plot::asDrawn(context, cell);
}

double CoveragePlot::leastLabelledCell(const DrawContext& context) const {
  return ThreadLabels(context, {}, usualLabel()).leastCell();
}

Vec2 CoveragePlot::extent(const DrawContext& context) const {
  const MapLayout& layout = context.maps().layout;
  if (hidesOverhang(context) && layout.isPlain()) return {context.shape().width, context.shape().height};
  if (hidesOverhang(context) && layout.wraps())
    return {layout.size().x, layout.cellOf({context.shape().width - 1, 0}).value_or(Point()).y + 1};
  return {context.maps().layout.size().x, context.maps().layout.size().y};
}

Insets CoveragePlot::margins(const DrawContext& context, Vec2 room) const {
  const double em = context.em;
  const Insets insets{rowNumbersWidth(context, context.maps().layout) + em * 0.7, em * 1.35, em * 0.3, em * 0.3};
  return context.concealed && context.onPaper ? insets : withBlockRulers(context, insets, room);
}

FieldStyle CoveragePlot::fieldStyle(const DrawContext& context, const Viewport& viewport) const {
  const Palette& palette = context.palette;
  const DrawContext drawn = asDrawn(context, viewport.cell);
  const bool empty = context.concealed || context.playback.threadsRun;
  FieldStyle style{context.concealed ? 0U : 1U, 2, empty ? palette.muted.faded(0.45) : palette.card.faded(0.85)};
  style.backdrop = backdropPicture(context, drawn.backdrop);
  style.labelled = drawn.labels != CellLabel::none;
  style.blockShift = blockLineShift(context, viewport.cell, style.backdrop != nullptr);
  // In grey, only its weight tells the image's border from a block's.
  const Color lines = palette.isGrey() ? Color::grey(130) : palette.blockIdx;
  const double apart = std::ldexp(blockSide(context, viewport.cell), style.blockShift);
  if (!context.concealed) style.blockColor = lines.faded(std::clamp(apart / context.em / 2, 0.4, 1.0));
  if (style.backdrop) {
    style.coarseness = context.onPaper ? 0.5 : 1;
    style.gridColor = style.gridColor.faded(style.labelled ? 0.5 : 0);
    style.blockColor = palette.isGrey() ? Color::grey(0) : Color::hex(0xB45CFF);  // shows on black and on white
  }
  return style;
}

Sample CoveragePlot::sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const {
  const Maps& maps = context.maps();
  const Pyramid& looks = maps.coverage().looks;
  const Point at = patch.firstCell();
  const Place place = placeOf(context, at);
  const bool inImage = &place.lists == &maps.writers;
  if (context.concealed && (!maps.layout.placeAt(at) || (hidesOverhang(context) && !inImage))) return {};
  Look finalLook = patch.lookIn(looks);
  if (style.backdrop && inImage && patch.level > 0) finalLook = enlargedFault(context, patch).value_or(finalLook);
  const Look look = lookSoFar(context, finalLook, place.lists, place.number);
  Sample sample{Cell::of(context.palette, look)};
  sample.staysClear = patch.level > 0 && look == Look::missed;
  if (style.backdrop && inImage && look >= Look::covered && look < Look::notRun)
    sample.cell = cellOverBackdrop(context, *style.backdrop, patch, maps.layout.placeAt(at).value_or(Point()), look);
  // Its cross would cover the number of a thread that stands here.
  if (look == Look::missed && style.labelled && maps.firstOwner(at)) sample.cell = Cell::of(sample.cell.fill());
  const bool hasLines = style.blockColor.a > 0 && finalLook != Look::none;
  const std::optional<Point> group = hasLines ? blockGroupAt(context, patch, style.blockShift) : std::nullopt;
  if (!group) return sample;
  sample.block = group->y << 32 | group->x;
  if (look == Look::covered && !style.backdrop && (group->x + group->y) % 2 == 1)
    sample.cell = Cell::of(context.palette.coveredOtherBlock);
  return sample;
}

// A cell's label is that of the thread that stands there, wherever it writes. Its colour and count are the pixel's.
void CoveragePlot::drawLabels(Canvas& canvas, const DrawContext& context, const Viewport& viewport,
                              const FieldStyle& style) const {
  const ThreadLabels labels(context, viewport.cell, usualLabel());
  if (!labels.readable()) return;
  const Maps& maps = context.maps();
  const std::optional<TextStyle> badge = labelStyle(
      context, viewport.cell * 0.5, 2, viewport.smallerSide() < context.em * 2.9 ? 0.52 : 0.42, Font::codeBold);
  const CellRange range = viewport.visible();
  for (Count y = range.y0; y < range.y1; ++y) {
    for (Count x = range.x0; x < range.x1; ++x) {
      const Rect rect = viewport.rectOf({x, y});
      const Cell cell = sample(context, style, {0, x, y}).cell;
      const std::optional<Count> owner = arrivalsAt(context, {maps.owners, maps.numberOf({x, y})}).first;
      const Count element = context.shape().elementAt(maps.layout.placeAt({x, y}).value_or(Point()));
      if (const std::optional<Record> record = owner ? context.result.record(*owner, element) : std::nullopt)
        labels.draw(canvas, rect, *record, context.trace().threadOf(*owner), cell.fill());
      if (owner && !context.playback.threadsRun && Patch{0, x, y}.lookIn(maps.coverage().looks) == Look::missed)
        drawCornerCross(canvas, context, rect);
      const Place place = placeOf(context, {x, y});
      const Count count = badge && place.lists.isComplete(place.number) ? arrivalsAt(context, place).count : 0;
      if (count < 2) continue;
      drawLabel(canvas, {rect.right() - badge->size * 0.15, rect.y + badge->size * 0.5},
                count < kMostArrivals ? "×" + std::to_string(count) : "99+", badge->aligned(Align::right), cell.fill());
    }
  }
}

void CoveragePlot::draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const {
  const FieldStyle style = fieldStyle(context, viewport);
  drawField(canvas, context, viewport, context.maps().coverage().looks, style,
            [&](const Patch& patch) { return sample(context, style, patch); });
  const Rect shown = viewport.shown();
  const MapLayout& layout = context.maps().layout;
  const auto [ofColumns, ofRows] = context.maps().coverage().blockAxes;
  const auto blockAlong = [&](std::uint32_t Dim3::* axis) {
    return axis && layout.isPlain() && !context.concealed ? Count{context.trace().block.*axis} : 1;
  };
  drawColumnNumbers(canvas, context, viewport, shown.y - context.em * 0.75, &layout, blockAlong(ofColumns));
  drawRowNumbers(canvas, context, viewport, shown.x - context.em * 0.55, layout, blockAlong(ofRows));
  drawBlockRulers(canvas, context, viewport, style.blockShift);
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
  drawFirstLanding(canvas, context, viewport);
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
  static const PictureMap plot;
  return plot;
}

}  // namespace gridlens
