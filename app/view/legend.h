#pragma once

#include "app/view/plot.h"

namespace gridlens {

using StateCounts = std::array<Count, kThreadStates>;

// Both take a count: "{0} idle threads" and "{0} missed pixels".
Phrase threadsText(const Trace& trace, ThreadState state);
Phrase placesText(const Trace& trace, Look look);

// An entry for each state that is drawn, with its count.
std::vector<LegendEntry> stateLegend(const DrawContext& context, const StateCounts& counts);
std::vector<LegendEntry> threadLegend(const DrawContext& context);
std::vector<LegendEntry> coverageLegend(const DrawContext& context);

// Entries flow into as many lines as they need.
Vec2 legendSize(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, double width);
void drawLegend(Canvas& canvas, const DrawContext& context, const std::vector<LegendEntry>& entries, Rect area);

}  // namespace gridlens
