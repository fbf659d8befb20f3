#include "app/base/text.h"
#include "app/view/lenses/lens_colors.h"
#include "app/view/lenses/lens_plots.h"
#include "app/view/markings.h"

namespace gridlens {
namespace {

constexpr std::size_t kVariant = 4;
constexpr std::size_t kOutlinedVariant = 8;

std::optional<Count> warpAt(const Stage& stage, Point at) {
  if (!stage.atlas().onMap(at)) return std::nullopt;
  const std::optional<Count> owner = stage.atlas().owners.first(stage.atlas().placeOf(at));
  if (!owner) return std::nullopt;
  return warpOfThread(stage.trace(), stage.trace().threadOf(*owner));
}

std::vector<Segment> outlineOf(const WarpLanes& warp) {
  const auto holds = [&](Count x, Count y) {
    return std::ranges::any_of(warp.lanes, [&](const Lane& lane) { return lane.first.x == x && lane.first.y == y; });
  };
  std::vector<Segment> outline;
  for (const Lane& lane : warp.lanes) {
    if (!lane.first.placed()) continue;
    const Count x = lane.first.x;
    const Count y = lane.first.y;
    if (!holds(x - 1, y)) outline.push_back({{x, y}, {x, y + 1}});
    if (!holds(x + 1, y)) outline.push_back({{x + 1, y}, {x + 1, y + 1}});
    if (!holds(x, y - 1)) outline.push_back({{x, y}, {x + 1, y}});
    if (!holds(x, y + 1)) outline.push_back({{x, y + 1}, {x + 1, y + 1}});
  }
  return outline;
}

}  // namespace

Phrase WarpMap::title() const { return "Warps on the map"_t; }

std::vector<LegendEntry> WarpMap::legend(const Stage& stage) const {
  if (stage.concealed) return {};
  const WarpCensus& warps = data_.warps->warps;
  return {{cellOf(stage.palette, WarpKind::uniform), "{0} uniform"_t(grouped(warps.uniform))},
          {cellOf(stage.palette, WarpKind::divergent), "{0} divergent"_t(grouped(warps.divergent))},
          {cellOf(stage.palette, WarpKind::idle), "{0} idle {0|warp|warps}"_t(grouped(warps.idle))}};
}

FieldStyle WarpMap::fieldStyle(const Stage& stage, const Projection& projection) const {
  FieldStyle style = CoveragePlot::fieldStyle(stage, projection);
  const Count rowsOfWarp = stage.scene().coords == Coords::flat ? 1 : ceilDivide(kWarpSize, stage.scene().block.x);
  const bool outlined = projection.cell.y * static_cast<double>(rowsOfWarp) > stage.em * 0.4 && !stage.concealed;
  style.variant |= outlined ? kOutlinedVariant : kVariant;
  if (outlined) style.accentColor = stage.palette.text.faded(0.6);
  return style;
}

Sample WarpMap::sample(const Stage& stage, const FieldStyle& style, const Patch& patch) const {
  Sample sample = CoveragePlot::sample(stage, style, patch);
  const Point at = patch.firstCell();
  const std::optional<Count> warp = warpAt(stage, at);
  if (!warp || stage.concealed) return sample;
  const bool outlined = style.accentColor.a > 0;
  if (outlined) sample.accent = *warp;
  // Faults, and threads that have not run yet, keep their own look.
  const Look look = patch.lookIn(stage.atlas().coverage);
  if (look > Look::covered || sample.cell.hatch() == hatchOf(Look::notRun)) return sample;
  WarpKind kind = data_.warps->kinds[*warp];
  // Divergence lies along the image's edges, which a merged patch must not lose.
  const Count last = (Count{1} << patch.level) - 1;
  if (last > 0 && stage.scene().contains(at)) {
    const Point corner{std::min(at.x + last, stage.scene().width - 1), std::min(at.y + last, stage.scene().height - 1)};
    if (const std::optional<Count> other = warpAt(stage, corner)) kind = std::max(kind, data_.warps->kinds[*other]);
  }
  const Color fill = cellOf(stage.palette, kind, outlined && *warp % 2 == 1).fill();
  sample.cell = Cell::of(fill, hatchOf(look));
  return sample;
}

void WarpMap::draw(Canvas& canvas, const Stage& stage, const Projection& projection) const {
  // The selected warp's outline takes the place of its block's.
  std::optional<Focus> focus;
  Stage shown = stage;
  if (stage.thread() && data_.warp) {
    shown.focus = &focus.emplace(*stage.focus);
    focus->blockCells = outlineOf(*data_.warp);
  }
  CoveragePlot::draw(canvas, shown, projection);
}

}  // namespace gridlens
