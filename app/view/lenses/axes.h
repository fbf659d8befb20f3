#pragma once

#include "app/view/draw_context.h"

namespace gridlens {

// From 0 to `most`, with a number at each multiple of `step`; with a step of 0 the caller labels it.
struct Axis {
  double most = 1;
  double step = 0;
  Phrase title;
};

// An axis with a few round numbers on it.
Axis axisUpTo(double most, Phrase title);

struct Axes {
  Rect area;
  Vec2 most;

  Vec2 at(Vec2 value) const { return {area.x + area.w * value.x / most.x, area.bottom() - area.h * value.y / most.y}; }
};

TextStyle smallPrint(const DrawContext& context, Align align = Align::left);
// Draws grid lines, numbers and titles, and returns the room between them.
Axes drawAxes(Canvas& canvas, const DrawContext& context, Rect rect, const Axis& across, const Axis& up);

}  // namespace gridlens
