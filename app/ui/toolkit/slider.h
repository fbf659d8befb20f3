#pragma once

#include "app/ui/toolkit/ui_kit.h"

namespace gridlens {

struct SliderRange {
  Count least = 1;
  Count most = 8192;
  Count mostTyped = INT32_MAX;
  bool even = false;  // otherwise small values get most of the track

  double shareOf(Count value) const;
  Count valueAt(double share) const;
};

// A box to type a number in, whose digits shrink to fit.
void centredBox(UiKit& ui, const std::string& id, Rect rect, std::string& text);

// Each returns whether it changed `value`. The arrow keys move a focused slider by one.
bool slider(UiKit& ui, const std::string& id, Rect rect, Count& value, const SliderRange& range);
// A slider, and a box to type in whose id is "id.box".
bool sliderWithBox(UiKit& ui, const std::string& id, Rect rect, Count& value, const SliderRange& range);

}  // namespace gridlens
