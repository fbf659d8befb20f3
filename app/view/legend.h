#pragma once

#include "app/view/plot.h"

namespace gridlens {

// An entry for each state that the launch has, with its count.
std::vector<LegendEntry> threadLegend(const DrawContext& context);
std::vector<LegendEntry> coverageLegend(const DrawContext& context);

// Entries flow into as many lines as they need.
Vec2 legendSize(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, double width);
void drawLegend(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, Rect area);

}  // namespace gridlens
