#include "app/view/lenses/lens_colors.h"
#include "app/view/lenses/lens_plots.h"

namespace gridlens {

Phrase ScheduleMap::title() const {
  return data_.colors == BlockColors::sm ? "Blocks by SM"_t : "Blocks by start time"_t;
}

Phrase ScheduleMap::note(const Stage& /*stage*/) const { return sourceOf(data_.schedule->origin); }

std::vector<LegendEntry> ScheduleMap::legend(const Stage& stage) const {
  if (stage.concealed) return {};
  const bool bySm = data_.colors == BlockColors::sm;
  const Count last = bySm ? data_.schedule->multiprocessors - 1 : data_.schedule->lastStart();
  std::vector<LegendEntry> entries;
  for (Count quarter = 0; quarter <= (last > 0 ? 4 : 0); ++quarter) {
    const Count value = last * quarter / 4;
    entries.push_back({Cell::of(rampColor(stage.palette, shareOf(value, last))),
                       bySm ? "SM " + std::to_string(value) : durationText(shareOf(value, 1000))});
  }
  return entries;
}

FieldStyle ScheduleMap::fieldStyle(const Stage& stage, const Projection& projection) const {
  FieldStyle style = CoveragePlot::fieldStyle(stage, projection);
  style.variant |= (data_.schedule->fingerprint * 2 + static_cast<std::size_t>(data_.colors)) << 5 | 16;
  if (style.blockColor.a > 0) style.blockColor = stage.palette.card;
  return style;
}

Sample ScheduleMap::sample(const Stage& stage, const FieldStyle& style, const Patch& patch) const {
  Sample sample = CoveragePlot::sample(stage, style, patch);
  const std::optional<Count> owner = stage.atlas().owners.first(stage.atlas().placeOf(patch.firstCell()));
  if (!owner || stage.concealed || !stage.hasRun(*owner)) return sample;
  const Color fill = colorOf(stage.palette, *data_.schedule, data_.colors, stage.exhibit.blockOfRecord(*owner));
  sample.cell = Cell::of(fill, sample.cell.hatch());
  return sample;
}

}  // namespace gridlens
