#include "app/view/block_rulers.h"

#include "app/view/markings.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kLine = 1.15;
constexpr double kNumbersLine = 1.35;
constexpr double kPrefixWidth = 5.5;

using Axis = std::uint32_t Dim3::*;

struct BlockRun {
  Count begin;
  Count end;
  Count blockIdx;
};

std::vector<BlockRun> runsOf(const DrawContext& context, Count begin, Count end, bool alongRow) {
  const Maps& maps = context.maps();
  const Axis axis = alongRow ? maps.blockAxes.ofColumns : maps.blockAxes.ofRows;
  std::vector<BlockRun> runs;
  for (Count i = begin; axis && i < end; ++i) {
    const std::optional<Count> owner = maps.owners.first(maps.numberOf(alongRow ? Point{i, 0} : Point{0, i}));
    if (!owner) continue;
    const Count blockIdx = unflatten(context.result.blockOfRecord(*owner), context.trace().grid).*axis;
    if (runs.empty() || runs.back().end != i || runs.back().blockIdx != blockIdx) runs.push_back({i, i, blockIdx});
    ++runs.back().end;
  }
  return runs;
}

std::string axisName(Axis axis) { return axis == &Dim3::x ? "blockIdx.x" : "blockIdx.y"; }

TextStyle styleOf(const DrawContext& context, Align align) {
  return {Font::codeBold, context.em * 0.8, context.palette.blockIdx, align};
}

double digitsWidth(const DrawContext& context, Axis axis) {
  return rowNumbersWidth(context, context.trace().grid.*axis);
}

// These two return whether they drew bare numbers, which they do only if there is a line on which to name the axis.
bool drawAlongTop(Canvas& canvas, const DrawContext& context, const Viewport& viewport, bool mayBeBare) {
  const CellRange range = viewport.visible();
  const std::vector<BlockRun> runs = runsOf(context, range.x0, range.x1, true);
  const Axis axis = context.maps().blockAxes.ofColumns;
  const Rect shown = viewport.shown();
  const auto spanOf = [&](const BlockRun& run) {
    return viewport.toCanvas(Rect::at({run.begin, range.y0}, {run.end - run.begin, 1})).intersection(shown);
  };
  if (runs.empty()) return false;
  const double bare = digitsWidth(context, axis) + context.em * 0.4;
  const double full = bare + context.em * (kPrefixWidth - 0.2);
  const bool spelledOut =
      !mayBeBare || std::ranges::all_of(runs, [&](const BlockRun& run) { return spanOf(run).w >= full; });
  bool drewBare = false;
  for (const BlockRun& run : runs) {
    if (spanOf(run).w < (spelledOut ? full : bare)) continue;
    canvas.text({spanOf(run).centre().x, shown.y - context.em * 1.9},
                (spelledOut ? axisName(axis) + "=" : "") + std::to_string(run.blockIdx),
                styleOf(context, Align::centre));
    drewBare = !spelledOut;
  }
  return drewBare;
}

bool drawDownSide(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double right, bool mayBeBare) {
  const Axis axis = context.maps().blockAxes.ofRows;
  if (!axis) return false;
  const bool spelledOut = right - viewport.outer.x >= digitsWidth(context, axis) + context.em * (kPrefixWidth - 0.2);
  const CellRange range = viewport.visible();
  bool drewBare = false;
  for (const BlockRun& run : runsOf(context, range.y0, range.y1, false)) {
    const Rect span =
        viewport.toCanvas(Rect::at({range.x0, run.begin}, {1, run.end - run.begin})).intersection(viewport.area);
    if (span.h < context.em * 0.9 || (!spelledOut && !mayBeBare)) continue;
    canvas.text({right, span.centre().y}, (spelledOut ? axisName(axis) + "=" : "") + std::to_string(run.blockIdx),
                styleOf(context, Align::right));
    drewBare = !spelledOut;
  }
  return drewBare;
}

}  // namespace

Insets withBlockRulers(const DrawContext& context, Insets margins, Vec2 room) {
  const auto [ofColumns, ofRows] = context.maps().blockAxes;
  const double em = context.em;
  const Vec2 cells{context.maps().coverage.width(), context.maps().coverage.height()};
  if (ofColumns) margins.top += em * kLine;
  const double byHeight = std::min((room.y - margins.top) / cells.y, 3 * em);
  bool isBare = false;
  if (ofRows) {
    margins.left += digitsWidth(context, ofRows) + em * 0.6;
    // The rows' ruler spells out its name where that costs the cells little.
    isBare = room.x - margins.left - em * kPrefixWidth < byHeight * cells.x * 0.92;
    if (!isBare) margins.left += em * kPrefixWidth;
  }
  const double cell = std::min(byHeight, (room.x - margins.left) / cells.x);
  if (ofColumns) isBare |= cell * (context.trace().block.*ofColumns) < em * (kPrefixWidth + 1);
  if (isBare) margins.top += em * kLine;
  return margins;
}

void drawBlockRulers(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  // Below half a pixel a cell, no block is wide enough to name, and the scan would follow the launch's size.
  if (context.concealed || viewport.smallerSide() < context.em / 30) return;
  const auto [ofColumns, ofRows] = context.maps().blockAxes;
  const Rect shown = viewport.shown();
  const double namesTop = shown.y - context.em * (kNumbersLine + kLine * (ofColumns ? 2 : 1));
  const bool mayBeBare = namesTop >= viewport.outer.y - 0.01;
  const double right = shown.x - rowNumbersWidth(context, context.maps().layout) - context.em * 1.2;
  const TextStyle style = styleOf(context, Align::left);
  Vec2 at{shown.x, namesTop + context.em * kLine / 2};
  if (drawDownSide(canvas, context, viewport, right, mayBeBare)) {
    const std::string name = "↓ " + axisName(ofRows);
    const double left = right - context.em * 0.48;
    canvas.text({left, at.y}, name, style);
    at.x = left + canvas.widthOf(name, style) + context.em * 1.2;
  }
  if (drawAlongTop(canvas, context, viewport, mayBeBare)) canvas.text(at, axisName(ofColumns) + " →", style);
}

}  // namespace gridlens
