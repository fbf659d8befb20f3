#include "app/view/lenses/lens_colors.h"

namespace gridlens {

Color secondColor(const Palette& palette) { return palette.good.mixed(palette.card, 0.58); }

Cell cellOf(const Palette& palette, WarpKind kind, bool alternate) {
  if (kind == WarpKind::idle) return Cell::of(palette, Look::idle);
  if (kind == WarpKind::divergent) return Cell::of(secondColor(palette));
  return Cell::of(alternate ? palette.coveredOtherBlock : palette.of(Look::covered));
}

Color rampColor(const Palette& palette, double share) {
  if (palette.isGrey()) return Color::grey(40).mixed(Color::grey(225), share);
  constexpr std::array kStops{Color::hex(0x4B3F96), Color::hex(0x2B7BB0), Color::hex(0x2FB08C), Color::hex(0xA5D650),
                              Color::hex(0xF5E356)};
  const double position = std::clamp(share, 0.0, 1.0) * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(position), kStops.size() - 2);
  return kStops[stop].mixed(kStops[stop + 1], position - static_cast<double>(stop));
}

Color colorOf(const Palette& palette, const Schedule& schedule, BlockColors colors, Count block) {
  const BlockRun& run = schedule.runs[block];
  return rampColor(palette, colors == BlockColors::sm ? shareOf(run.sm, schedule.multiprocessors - 1)
                                                      : shareOf(run.start, schedule.lastStart()));
}

}  // namespace gridlens
