#include "app/view/block_rulers.h"

#include <cmath>

#include "app/base/text.h"
#include "app/view/markings.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// In ems.
constexpr double kLine = 1.15;
constexpr double kNumbersLine = 1.35;
constexpr double kPrefixWidth = 5.5;
constexpr double kLeastBlock = 0.45;
constexpr double kLeastBlockOnPicture = 0.9;

using Axis = std::uint32_t Dim3::*;

struct BlockRun {
  Count begin;
  Count end;
  Count blockIdx;
};

std::vector<BlockRun> runsOf(const DrawContext& context, Count begin, Count end, bool alongRow) {
  const CoverageChart& chart = context.maps().coverage();
  const std::vector<Count>& blocks = alongRow ? chart.blockOfColumn : chart.blockOfRow;
  std::vector<BlockRun> runs;
  for (Count i = begin; i < std::min<Count>(end, std::ssize(blocks)); ++i) {
    const Count blockIdx = blocks[i];
    if (blockIdx < 0) continue;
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
  const Axis axis = context.maps().coverage().blockAxes.ofColumns;
  const Rect shown = viewport.shown();
  const auto spanOf = [&](const BlockRun& run) {
    return viewport.toCanvas(Rect::at({run.begin, range.y0}, {run.end - run.begin, 1})).intersection(shown);
  };
  if (runs.empty()) return false;
  const double bare = digitsWidth(context, axis) + context.em * 0.4;
  const double full = bare + context.em * (kPrefixWidth - 0.2);
  const bool spelledOut =
      !mayBeBare || std::ranges::all_of(runs, [&](const BlockRun& run) { return spanOf(run).w >= full; });
  // Narrow blocks are numbered at intervals.
  double widest = 0;
  for (const BlockRun& run : runs) widest = std::max(widest, spanOf(run).w);
  const Count step = spelledOut ? 1 : rulerStep(widest, bare);
  bool drewBare = false;
  for (const BlockRun& run : runs) {
    if (run.blockIdx % step != 0 || spanOf(run).w * static_cast<double>(step) < (spelledOut ? full : bare)) continue;
    canvas.text({spanOf(run).centre().x, shown.y - context.em * 1.9},
                (spelledOut ? axisName(axis) + "=" : "") + std::to_string(run.blockIdx),
                styleOf(context, Align::centre));
    drewBare = !spelledOut;
  }
  return drewBare;
}

bool drawDownSide(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double right, bool mayBeBare) {
  const Axis axis = context.maps().coverage().blockAxes.ofRows;
  if (!axis) return false;
  const bool spelledOut = right - viewport.outer.x >= digitsWidth(context, axis) + context.em * (kPrefixWidth - 0.2);
  const CellRange range = viewport.visible();
  bool drewBare = false;
  const std::vector<BlockRun> runs = runsOf(context, range.y0, range.y1, false);
  const auto spanOf = [&](const BlockRun& run) {
    return viewport.toCanvas(Rect::at({range.x0, run.begin}, {1, run.end - run.begin})).intersection(viewport.area);
  };
  double tallest = 0;
  for (const BlockRun& run : runs) tallest = std::max(tallest, spanOf(run).h);
  const Count step = rulerStep(tallest, context.em * 0.9);
  for (const BlockRun& run : runs) {
    const Rect span = spanOf(run);
    if (run.blockIdx % step != 0 || span.h * static_cast<double>(step) < context.em * 0.9 ||
        (!spelledOut && !mayBeBare))
      continue;
    canvas.text({right, span.centre().y}, (spelledOut ? axisName(axis) + "=" : "") + std::to_string(run.blockIdx),
                styleOf(context, Align::right));
    drewBare = !spelledOut;
  }
  return drewBare;
}

Phrase linesNote(const DrawContext& context, int shift) {
  const std::string blocks = grouped(Count{1} << shift);
  return blocksFollowRows(context)
             ? "a line after every {0} blocks of {1} threads"_t(blocks, context.trace().threadsPerBlock())
             : "lines enclose {0}×{0} blocks of {1} threads"_t(blocks, sizeText(context.trace().block));
}

}  // namespace

bool blocksFollowRows(const DrawContext& context) {
  return context.trace().blocksAreRuns || context.maps().layout.wraps();
}

double blockSide(const DrawContext& context, Vec2 cell) {
  const Dim3 block = context.trace().block;
  if (!blocksFollowRows(context)) return std::min(cell.x * block.x, cell.y * block.y);
  const Count length = context.trace().blocksAreRuns ? context.shape().width : context.maps().layout.size().x;
  const double rows = static_cast<double>(volume(block)) / static_cast<double>(length);
  // Blocks that are shorter than a row can be told apart while the rows can.
  return cell.y * (cell.y >= context.em * kLeastBlock ? std::max(rows, 1.0) : rows);
}

int blockLineShift(const DrawContext& context, Vec2 cell, bool onPicture) {
  const double side = blockSide(context, cell);
  const Dim3 grid = context.trace().grid;
  const Count most = blocksFollowRows(context) ? volume(grid) : std::max(grid.x, grid.y);
  int shift = 0;
  while (std::ldexp(side, shift) < context.em * (onPicture ? kLeastBlockOnPicture : kLeastBlock) &&
         Count{1} << shift < most)
    ++shift;
  return shift;
}

Insets withBlockRulers(const DrawContext& context, Insets margins, Vec2 room) {
  const auto [ofColumns, ofRows] = context.maps().coverage().blockAxes;
  const double em = context.em;
  const Vec2 cells{context.maps().layout.size().x, context.maps().layout.size().y};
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
  if (!ofColumns && !isBare && blockLineShift(context, Vec2(cell, cell) * 0.5, true) > 0) margins.top += em * kLine;
  return margins;
}

void drawBlockRulers(Canvas& canvas, const DrawContext& context, const Viewport& viewport, int lineShift) {
  if (context.concealed) return;
  const auto [ofColumns, ofRows] = context.maps().coverage().blockAxes;
  const Rect shown = viewport.shown();
  if (lineShift > 0) {
    const std::string note = context.say(linesNote(context, lineShift));
    const TextStyle style =
        shrunkToFit(canvas, note, {Font::bold, context.em * 0.8, context.palette.blockIdx}, viewport.outer.w);
    const double left = std::min(shown.x, viewport.outer.right() - canvas.widthOf(note, style));
    return canvas.text({left, shown.y - context.em * 1.9}, note, style);
  }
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
