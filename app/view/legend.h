#pragma once

#include "app/view/plot.h"

namespace gridlens {

// An entry for each state that the launch has, with its count.
std::vector<LegendEntry> threadLegend(const Stage& stage);
std::vector<LegendEntry> coverageLegend(const Stage& stage);

// Entries flow into as many lines as they need.
Vec2 legendSize(Canvas& canvas, const Stage& stage, const std::vector<LegendEntry>& entries, double width);
void drawLegend(Canvas& canvas, const Stage& stage, const std::vector<LegendEntry>& entries, Rect area);

}  // namespace gridlens
