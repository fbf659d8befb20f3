#pragma once

// The colours, words and small drawings that the views of cost share.

#include "app/model/cost/launch_cost.h"
#include "app/view/cost/cost_view.h"

namespace gridlens {

// The three levels of global memory have one colour, and so have the two costs of starting.
Color colorOf(const Palette& palette, Bottleneck bottleneck);
Phrase titleOf(Bottleneck bottleneck);
// An entry for each colour among these. None in grey, where they are all alike.
std::vector<LegendEntry> bottleneckLegend(const Palette& palette, const std::vector<Bottleneck>& shown);

// Why a scene has no estimate.
Phrase whyNoCost(const Trace& trace);
// Empty unless it ran on a GPU too.
Phrase measuredSentence(const CostedLaunch& launch);
// Three digits, or all that a whole number needs.
std::string shortNumber(double value);

// One line in `rect`, as the style aligns it. It shrinks a little, and is then cut short.
void drawFitted(Canvas& canvas, Rect rect, std::string_view text, TextStyle style);
void drawDashes(Canvas& canvas, Vec2 from, Vec2 to, Color color, double width);

}  // namespace gridlens
