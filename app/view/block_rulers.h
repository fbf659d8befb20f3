#pragma once

// "blockIdx.x=1" over the columns and beside the rows of the coverage map.

#include "app/view/plot.h"

namespace gridlens {

// Only where blocks lie as rectangles side by side.
bool hasBlockRulers(const Stage& stage);
double blockRulerWidth(const Stage& stage, bool spelledOut);
void drawBlockRulers(Canvas& canvas, const Stage& stage, const Projection& projection);

}  // namespace gridlens
