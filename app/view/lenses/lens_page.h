#pragma once

// A lens's words and its chart, for a card of the window or a panel of a figure.

#include "app/view/lenses/lens_data.h"

namespace gridlens {

// With the gap under them.
double lensWordsHeight(Canvas& canvas, const DrawContext& context, Lens lens, const LensData& data, double width);
// Draws the words, and returns the room that is left for the chart.
Rect drawLensWords(Canvas& canvas, const DrawContext& context, Lens lens, const LensData& data, Rect area);
void drawLensChart(Canvas& canvas, const DrawContext& context, Lens lens, const LensData& data, Rect area);

}  // namespace gridlens
