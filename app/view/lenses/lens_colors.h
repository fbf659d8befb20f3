#pragma once

#include "app/view/lenses/lens_data.h"

namespace gridlens {

// A hue that no state of the map has.
Color secondColor(const Palette& palette);
// `alternate` tells neighbouring uniform warps apart.
Cell cellOf(const Palette& palette, WarpKind kind, bool alternate = false);
// From dark to light as `share` goes from 0 to 1, so that the order survives grey print and colour blindness.
Color rampColor(const Palette& palette, double share);
Color colorOf(const Palette& palette, const Schedule& schedule, BlockColors colors, Count block);

inline double shareOf(Count part, Count whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace gridlens
