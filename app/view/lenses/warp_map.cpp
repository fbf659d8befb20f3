#include "app/base/text.h"
#include "app/view/lenses/lens_colors.h"
#include "app/view/lenses/lens_plots.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

constexpr std::size_t kVariant = 4;
constexpr std::size_t kOutlinedVariant = 8;

std::optional<Count> warpAt(const DrawContext& context, Point cell) {
  const std::optional<Count> owner = context.maps().firstOwner(cell);
  if (!owner) return std::nullopt;
  return warpOfThread(context.trace(), context.trace().threadOf(*owner));
}

CellSet cellsOfWarp(const MapLayout& layout, const WarpLanes& warp) {
  CellSet cells;
  for (const Lane& lane : warp.lanes) {
    if (const std::optional<Point> cell = layout.cellOf({lane.first.x, lane.first.y})) cells.emplace(cell->x, cell->y);
  }
  return cells;
}

}  // namespace

Phrase WarpMap::title() const { return "Warps on the map"_t; }

std::vector<LegendEntry> WarpMap::legend(const DrawContext& context) const {
  if (context.concealed) return {};
  const WarpCounts& warps = data_.warps->warps;
  std::vector<LegendEntry> entries{
      {cellOf(context.palette, WarpKind::uniform), "{0} uniform"_t(grouped(warps.uniform))},
      {cellOf(context.palette, WarpKind::divergent), "{0} divergent"_t(grouped(warps.divergent))},
      {cellOf(context.palette, WarpKind::idle), "{0} idle {0|warp|warps}"_t(grouped(warps.idle))}};
  // Faults keep their own look on this map.
  for (const LegendEntry& entry : CoveragePlot::legend(context)) {
    for (const Look look : {Look::stray, Look::duplicate, Look::wrong, Look::missed, Look::outOfBounds}) {
      if (entry.swatch.fill() == context.palette.of(look)) entries.push_back(entry);
    }
  }
  return entries;
}

FieldStyle WarpMap::fieldStyle(const DrawContext& context, const Viewport& viewport) const {
  FieldStyle style = CoveragePlot::fieldStyle(context, viewport);
  const Count rowsOfWarp = context.trace().blocksAreRuns ? 1 : ceilDivide(kWarpSize, context.trace().block.x);
  const bool outlined = viewport.cell.y * static_cast<double>(rowsOfWarp) > context.em * 0.4 && !context.concealed;
  style.variant |= outlined ? kOutlinedVariant : kVariant;
  if (outlined) style.accentColor = context.palette.text.faded(0.6);
  return style;
}

Sample WarpMap::sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const {
  Sample sample = CoveragePlot::sample(context, style, patch);
  const Point at = patch.firstCell();
  const std::optional<Count> warp = warpAt(context, at);
  if (!warp || context.concealed) return sample;
  const bool outlined = style.accentColor.a > 0;
  if (outlined) sample.accent = *warp;
  // Faults, and threads that have not run yet, keep their own look.
  const Look look = patch.lookIn(context.maps().coverage().looks);
  if (look > Look::covered || sample.cell.hatch() == hatchOf(Look::notRun)) return sample;
  WarpKind kind = data_.warps->kinds[*warp];
  // Divergence lies along the image's edges, which a merged patch must not lose.
  const Count last = (Count{1} << patch.level) - 1;
  if (last > 0 && context.maps().layout.isPlain() && context.shape().contains(at)) {
    const Point corner{std::min(at.x + last, context.shape().width - 1),
                       std::min(at.y + last, context.shape().rows() - 1)};
    if (const std::optional<Count> other = warpAt(context, corner)) kind = std::max(kind, data_.warps->kinds[*other]);
  }
  const Color fill = cellOf(context.palette, kind, outlined && *warp % 2 == 1).fill();
  sample.cell = Cell::of(fill, hatchOf(look));
  return sample;
}

void WarpMap::draw(Canvas& canvas, const DrawContext& context, const Viewport& viewport) const {
  // The selected warp's outline takes the place of its block's.
  std::optional<Focus> focus;
  DrawContext shown = context;
  if (context.thread() && data_.warp) {
    shown.focus = &focus.emplace(*context.focus);
    focus->blockCells = outlineOf(cellsOfWarp(context.maps().layout, *data_.warp));
  }
  CoveragePlot::draw(canvas, shown, viewport);
}

}  // namespace gridlens
