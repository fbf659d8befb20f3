#include "app/view/lenses/lens_colors.h"
#include "app/view/lenses/lens_plots.h"

namespace gridlens {

Phrase ScheduleMap::title() const {
  return data_.colors == BlockColors::sm ? "Blocks by SM"_t : "Blocks by start time"_t;
}

Phrase ScheduleMap::note(const DrawContext& /*context*/) const { return sourceOf(data_.schedule->origin); }

std::vector<LegendEntry> ScheduleMap::legend(const DrawContext& context) const {
  if (context.concealed) return {};
  const bool bySm = data_.colors == BlockColors::sm;
  const Count last = bySm ? data_.schedule->multiprocessors - 1 : data_.schedule->lastStart();
  std::vector<LegendEntry> entries;
  for (Count quarter = 0; quarter <= (last > 0 ? 4 : 0); ++quarter) {
    const Count value = last * quarter / 4;
    entries.push_back({Cell::of(rampColor(context.palette, shareOf(value, last))),
                       bySm ? "SM " + std::to_string(value) : durationText(shareOf(value, 1000))});
  }
  return entries;
}

FieldStyle ScheduleMap::fieldStyle(const DrawContext& context, const Viewport& viewport) const {
  FieldStyle style = CoveragePlot::fieldStyle(context, viewport);
  style.variant |= (data_.schedule->fingerprint * 2 + static_cast<std::size_t>(data_.colors)) << 5 | 16;
  if (style.blockColor.a > 0) style.blockColor = context.palette.card;
  return style;
}

Sample ScheduleMap::sample(const DrawContext& context, const FieldStyle& style, const Patch& patch) const {
  Sample sample = CoveragePlot::sample(context, style, patch);
  const std::optional<Count> owner = context.maps().firstOwner(patch.firstCell());
  if (!owner || context.concealed || !context.hasRun(*owner)) return sample;
  const Color fill = colorOf(context.palette, *data_.schedule, data_.colors, context.result.blockOfRecord(*owner));
  sample.cell = Cell::of(fill, sample.cell.hatch());
  return sample;
}

}  // namespace gridlens
