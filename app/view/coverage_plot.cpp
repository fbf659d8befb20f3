#include "app/view/coverage_plot.h"

#include "app/base/text.h"
#include "app/view/block_rulers.h"
#include "app/view/kernel/kernel_text.h"
#include "app/view/kernel/pictures.h"
#include "app/view/legend.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

struct Place {
  const RecordLists& lists;
  Count number;
};

// Inside the image a cell is a pixel and its writers; outside it is the threads that stand there.
Place placeOf(const Stage& stage, Point at) {
  if (stage.scene().contains(at)) return {stage.atlas().writers, stage.scene().elementAt(at)};
  return {stage.atlas().owners, stage.atlas().placeOf(at)};
}

// A few faulty pixels in a large image are specks, so the first of each kind is enlarged and ringed.
void ringFirstFaults(Canvas& canvas, const Stage& stage, const Projection& projection) {
  if (stage.concealed || stage.playback.threadsRun || projection.smallerSide() > stage.em * 0.3) return;
  const PixelCensus& pixels = stage.exhibit.analysis.pixels;
  for (const auto& [group, look] : {std::pair{pixels.duplicate, Look::duplicate}, {pixels.missed, Look::missed}}) {
    const Vec2 centre = projection.rectOf(group.first).centre();
    if (group.count == 0 || !projection.area.inset(-1).contains(centre)) continue;
    const double radius = stage.em * 0.55;
    canvas.stroke(Rect::around(centre, Vec2(2, 2) * radius), stage.palette.of(look), stage.em * 0.15, radius);
    canvas.fill(Rect::around(centre, Vec2(0.25, 0.25) * stage.em), stage.palette.of(look));
  }
}

void drawFocus(Canvas& canvas, const Stage& stage, const Projection& projection) {
  if (!stage.focus) return;
  drawOutline(canvas, stage, projection, stage.focus->blockCells);
  if (stage.focus->cell) drawSelection(canvas, stage, projection.rectOf(*stage.focus->cell));
  const Visitor* thread = stage.thread();
  if (!thread || !thread->record.misplaced()) return;
  // The arrow runs through the cells' corners, clear of their labels.
  const Vec2 offset = projection.cell * 0.17;
  drawArrow(canvas, stage, projection.rectOf(thread->at()).corner() + offset,
            projection.rectOf(stage.scene().pixelOf(thread->record.index)).corner() + offset);
}

}  // namespace

Phrase CoveragePlot::title() const { return "Coverage"_t; }

Phrase CoveragePlot::note(const Stage& stage) const {
  if (stage.concealed) return {};
  const Count beyond = stage.atlas().beyondMap;
  if (beyond > 0) return "{0} more {0|thread lies|threads lie} beyond the map"_t(grouped(beyond));
  if (stage.trace().kernel) return mapSubject(*stage.trace().kernel);
  return labelNote(stage.labels, usualLabel());
}

std::vector<LegendEntry> CoveragePlot::legend(const Stage& stage) const { return coverageLegend(stage); }

Vec2 CoveragePlot::extent(const Stage& stage) const {
  return {stage.atlas().coverage.width(), stage.atlas().coverage.height()};
}

Insets CoveragePlot::margins(const Stage& stage, Vec2 room) const {
  const double em = stage.em;
  Insets insets{rowNumbersWidth(stage, stage.atlas().coverage.height()) + em * 0.7, em * 1.35, em * 0.3, em * 0.3};
  if (showsVolume(stage)) insets.right += em * 2.8;
  if (!hasBlockRulers(stage)) return insets;
  insets.top += em * 1.15;
  if (stage.atlas().coverage.height() == 1) return insets;
  // The rows' ruler spells out its name where that costs the cells little.
  const Vec2 cells = extent(stage);
  const double cell = std::min((room.y - insets.top) / cells.y, 3 * em);
  const bool spelledOut = cell * stage.scene().block.y >= em &&
                          room.x - insets.left - blockRulerWidth(stage, true) >= cell * cells.x * 0.92;
  insets.left += blockRulerWidth(stage, spelledOut);
  return insets;
}

FieldStyle CoveragePlot::fieldStyle(const Stage& stage, const Projection& projection) const {
  const Dim3 block = stage.scene().block;
  const double blockSide = stage.scene().coords == Coords::flat
                               ? projection.cell.y
                               : std::min(projection.cell.x * block.x, projection.cell.y * block.y);
  const bool showsBlocks = blockSide >= stage.em * 0.45 && !stage.concealed;
  const Palette& palette = stage.palette;
  const bool empty = stage.concealed || stage.playback.threadsRun;
  return {showsBlocks ? 1U : 0U, 2, empty ? palette.muted.faded(0.45) : palette.card.faded(0.85),
          showsBlocks ? palette.blockIdx.faded(std::min(1.0, blockSide / stage.em / 2)) : Color()};
}

Sample CoveragePlot::sample(const Stage& stage, const FieldStyle& style, const Patch& patch) const {
  const Atlas& atlas = stage.atlas();
  const Point at = patch.firstCell();
  const Place place = placeOf(stage, at);
  const Look look = lookSoFar(stage, patch.lookIn(atlas.coverage), place.lists, place.number);
  Sample sample{Cell::of(stage.palette, look)};
  const std::optional<Count> owner = style.blockColor.a > 0 ? atlas.owners.first(atlas.placeOf(at)) : std::nullopt;
  if (!owner) return sample;
  sample.block = stage.exhibit.blockOfRecord(*owner);
  const Count across = stage.trace().grid.x;
  if (look == Look::covered && (sample.block % across + sample.block / across) % 2 == 1) {
    sample.cell = Cell::of(stage.palette.coveredOtherBlock);
  }
  return sample;
}

void CoveragePlot::drawLabels(Canvas& canvas, const Stage& stage, const Projection& projection,
                              const FieldStyle& style) const {
  const ThreadLabels labels(stage, projection.cell, usualLabel());
  if (!labels.readable()) return;
  const std::optional<TextStyle> badge = labelStyle(stage, projection.cell * 0.5, 2, 0.42, Font::codeBold);
  const CellRange range = projection.visible();
  for (Count y = range.y0; y < range.y1; ++y) {
    for (Count x = range.x0; x < range.x1; ++x) {
      const Place place = placeOf(stage, {x, y});
      std::optional<Count> first;
      Count run = 0;
      Count searched = 0;
      place.lists.forEach(place.number, [&](Count number) {
        if (stage.hasRun(number) && ++run == 1) first = number;
        return ++searched < 100;
      });
      const std::optional<Record> record = first ? stage.exhibit.record(*first) : std::nullopt;
      if (!first || !record) continue;
      const Rect rect = projection.rectOf({x, y});
      const Color fill = sample(stage, style, {0, x, y}).cell.fill();
      labels.draw(canvas, rect, *record, stage.trace().threadOf(*first), fill);
      if (run == 1 || !badge) continue;
      drawLabel(canvas, {rect.right() - badge->size * 0.2, rect.y + badge->size * 0.55},
                run < 100 ? "×" + std::to_string(run) : "99+", badge->aligned(Align::right), fill);
    }
  }
}

void CoveragePlot::draw(Canvas& canvas, const Stage& stage, const Projection& projection) const {
  const FieldStyle style = fieldStyle(stage, projection);
  drawField(canvas, stage, projection, stage.atlas().coverage, style,
            [&](const Patch& patch) { return sample(stage, style, patch); });
  const Rect shown = projection.shown();
  drawColumnNumbers(canvas, stage, projection, shown.y - stage.em * 0.75);
  drawRowNumbers(canvas, stage, projection, shown.x - stage.em * 0.55);
  drawBlockRulers(canvas, stage, projection);
  {
    const ClipScope clip(canvas, projection.area);
    drawLabels(canvas, stage, projection, style);
  }
  ringFirstFaults(canvas, stage, projection);
  drawKernelMarkings(canvas, stage, projection);
  const ClipScope clip(canvas, projection.area.inset(-stage.em * 0.3));
  // Around small cells the frame stands off, so that it cannot hide a missed edge.
  const double frame = stage.em * 0.15;
  const Rect image = projection.toCanvas(Rect::at({}, {stage.scene().width, stage.scene().height}));
  if (projection.smallerSide() > stage.em * 0.5) {
    canvas.stroke(image, stage.palette.text, frame);
  } else {
    canvas.stroke(image.inset(-frame * 1.5), stage.palette.text, frame / 2);
  }
  drawFocus(canvas, stage, projection);
}

std::optional<Rect> CoveragePlot::locate(const Stage& /*stage*/, const Focus& focus) const {
  return focus.cell ? std::optional(cellRect(*focus.cell)) : std::nullopt;
}

const Plot& coveragePlot() {
  static const CoveragePlot plot;
  return plot;
}

}  // namespace gridlens
