#pragma once

// "blockIdx.x=1" over the columns and beside the rows of the coverage map.

#include "app/view/plot.h"

namespace gridlens {

// Only where blocks lie as rectangles side by side.
bool hasBlockRulers(const DrawContext& context);
double blockRulerWidth(const DrawContext& context, bool spelledOut);
void drawBlockRulers(Canvas& canvas, const DrawContext& context, const Viewport& viewport);

}  // namespace gridlens
