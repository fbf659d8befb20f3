#include "app/view/block_rulers.h"

#include "app/view/kernel/pictures.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

struct BlockRun {
  Count begin;
  Count end;
  Count blockIdx;
};

// The axis of blockIdx that changes along a row (or down a column) of the map.
bool followsX(const Stage& stage, bool alongRow) { return alongRow != (stage.scene().coords == Coords::swapped); }

std::vector<BlockRun> runsOf(const Stage& stage, Count begin, Count end, bool alongRow) {
  const Atlas& atlas = stage.atlas();
  std::vector<BlockRun> runs;
  for (Count i = begin; i < end; ++i) {
    const std::optional<Count> owner = atlas.owners.first(atlas.placeOf(alongRow ? Point{i, 0} : Point{0, i}));
    if (!owner) continue;
    const Dim3 block = unflatten(stage.exhibit.blockOfRecord(*owner), stage.trace().grid);
    const Count blockIdx = followsX(stage, alongRow) ? block.x : block.y;
    if (runs.empty() || runs.back().end != i || runs.back().blockIdx != blockIdx) runs.push_back({i, i, blockIdx});
    ++runs.back().end;
  }
  return runs;
}

std::string prefixOf(const Stage& stage, bool alongRow) {
  return followsX(stage, alongRow) ? "blockIdx.x=" : "blockIdx.y=";
}

TextStyle styleOf(const Stage& stage, Align align) {
  return {Font::codeBold, stage.em * 0.8, stage.palette.blockIdx, align};
}

void drawAlongTop(Canvas& canvas, const Stage& stage, const Projection& projection) {
  const CellRange range = projection.visible();
  const std::vector<BlockRun> runs = runsOf(stage, range.x0, range.x1, true);
  const TextStyle style = styleOf(stage, Align::centre);
  const Rect shown = projection.shown();
  for (const BlockRun& run : runs) {
    const Rect span =
        projection.toCanvas(Rect::at({run.begin, range.y0}, {run.end - run.begin, 1})).intersection(shown);
    const double room = span.w - stage.em * 0.4;
    const std::string longest = std::to_string(runs.back().blockIdx);
    if (canvas.widthOf(longest, style) > room) continue;
    const bool spelledOut = canvas.widthOf(prefixOf(stage, true) + longest, style) <= room;
    canvas.text({span.centre().x, shown.y - stage.em * 1.9},
                (spelledOut ? prefixOf(stage, true) : "") + std::to_string(run.blockIdx), style);
  }
}

void drawDownSide(Canvas& canvas, const Stage& stage, const Projection& projection, double right, bool spelledOut) {
  const CellRange range = projection.visible();
  for (const BlockRun& run : runsOf(stage, range.y0, range.y1, false)) {
    const Rect span =
        projection.toCanvas(Rect::at({range.x0, run.begin}, {1, run.end - run.begin})).intersection(projection.area);
    if (span.h < stage.em) continue;
    canvas.text({right, span.centre().y}, (spelledOut ? prefixOf(stage, false) : "") + std::to_string(run.blockIdx),
                styleOf(stage, Align::right));
  }
}

}  // namespace

bool hasBlockRulers(const Stage& stage) {
  const Coords coords = stage.scene().coords;
  return stage.trace().threads > 0 && coords != Coords::flat && coords != Coords::noBlock && !showsVolume(stage);
}

double blockRulerWidth(const Stage& stage, bool spelledOut) {
  const Dim3 grid = stage.trace().grid;
  const double digits = rowNumbersWidth(stage, followsX(stage, false) ? grid.x : grid.y);
  return digits + stage.em * (spelledOut ? 6.1 : 0.6);
}

void drawBlockRulers(Canvas& canvas, const Stage& stage, const Projection& projection) {
  // Below half a pixel a cell, no block is wide enough to name, and the scan would follow the launch's size.
  if (!hasBlockRulers(stage) || stage.concealed || projection.smallerSide() < stage.em / 30) return;
  drawAlongTop(canvas, stage, projection);
  const Count rows = stage.atlas().coverage.height();
  if (rows == 1) return;
  const double right = projection.shown().x - rowNumbersWidth(stage, rows) - stage.em * 1.2;
  drawDownSide(canvas, stage, projection, right,
               right - projection.outer.x >= blockRulerWidth(stage, true) - stage.em * 0.7);
}

}  // namespace gridlens
