#include "app/view/block_rulers.h"

#include "app/view/markings.h"

namespace gridlens {
namespace {

struct BlockRun {
  Count begin;
  Count end;
  Count blockIdx;
};

// The axis of blockIdx that changes along a row (or down a column) of the map.
bool followsX(const DrawContext& context, bool alongRow) {
  return alongRow != (context.scene().coords == Coords::swapped);
}

std::vector<BlockRun> runsOf(const DrawContext& context, Count begin, Count end, bool alongRow) {
  const Maps& maps = context.maps();
  std::vector<BlockRun> runs;
  for (Count i = begin; i < end; ++i) {
    const std::optional<Count> owner = maps.owners.first(maps.placeOf(alongRow ? Point{i, 0} : Point{0, i}));
    if (!owner) continue;
    const Dim3 block = unflatten(context.result.blockOfRecord(*owner), context.trace().grid);
    const Count blockIdx = followsX(context, alongRow) ? block.x : block.y;
    if (runs.empty() || runs.back().end != i || runs.back().blockIdx != blockIdx) runs.push_back({i, i, blockIdx});
    ++runs.back().end;
  }
  return runs;
}

std::string prefixOf(const DrawContext& context, bool alongRow) {
  return followsX(context, alongRow) ? "blockIdx.x=" : "blockIdx.y=";
}

TextStyle styleOf(const DrawContext& context, Align align) {
  return {Font::codeBold, context.em * 0.8, context.palette.blockIdx, align};
}

void drawAlongTop(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  const CellRange range = viewport.visible();
  const std::vector<BlockRun> runs = runsOf(context, range.x0, range.x1, true);
  const TextStyle style = styleOf(context, Align::centre);
  const Rect shown = viewport.shown();
  for (const BlockRun& run : runs) {
    const Rect span = viewport.toCanvas(Rect::at({run.begin, range.y0}, {run.end - run.begin, 1})).intersection(shown);
    const double room = span.w - context.em * 0.4;
    const std::string longest = std::to_string(runs.back().blockIdx);
    if (canvas.widthOf(longest, style) > room) continue;
    const bool spelledOut = canvas.widthOf(prefixOf(context, true) + longest, style) <= room;
    canvas.text({span.centre().x, shown.y - context.em * 1.9},
                (spelledOut ? prefixOf(context, true) : "") + std::to_string(run.blockIdx), style);
  }
}

void drawDownSide(Canvas& canvas, const DrawContext& context, const Viewport& viewport, double right, bool spelledOut) {
  const CellRange range = viewport.visible();
  for (const BlockRun& run : runsOf(context, range.y0, range.y1, false)) {
    const Rect span =
        viewport.toCanvas(Rect::at({range.x0, run.begin}, {1, run.end - run.begin})).intersection(viewport.area);
    if (span.h < context.em) continue;
    canvas.text({right, span.centre().y}, (spelledOut ? prefixOf(context, false) : "") + std::to_string(run.blockIdx),
                styleOf(context, Align::right));
  }
}

}  // namespace

bool hasBlockRulers(const DrawContext& context) {
  const Trace& trace = context.trace();
  return trace.threads > 0 && !trace.blocksAreRuns && trace.scene.coords != Coords::noBlock && trace.shape().depth == 1;
}

double blockRulerWidth(const DrawContext& context, bool spelledOut) {
  const Dim3 grid = context.trace().grid;
  const double digits = rowNumbersWidth(context, followsX(context, false) ? grid.x : grid.y);
  return digits + context.em * (spelledOut ? 6.1 : 0.6);
}

void drawBlockRulers(Canvas& canvas, const DrawContext& context, const Viewport& viewport) {
  // Below half a pixel a cell, no block is wide enough to name, and the scan would follow the launch's size.
  if (!hasBlockRulers(context) || context.concealed || viewport.smallerSide() < context.em / 30) return;
  drawAlongTop(canvas, context, viewport);
  const Count rows = context.maps().coverage.height();
  if (rows == 1) return;
  const double right = viewport.shown().x - rowNumbersWidth(context, rows) - context.em * 1.2;
  drawDownSide(canvas, context, viewport, right,
               right - viewport.outer.x >= blockRulerWidth(context, true) - context.em * 0.7);
}

}  // namespace gridlens
