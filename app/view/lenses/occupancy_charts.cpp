#include "app/view/lenses/axes.h"
#include "app/view/lenses/charts.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// Threads in a block against occupancy in percent, without the points inside level stretches.
std::vector<Vec2> occupancyCurve(const Multiprocessor& sm, KernelNeeds needs) {
  std::vector<Vec2> points;
  for (Count threads = 1; threads <= kMostThreadsPerBlock; ++threads) {
    const Vec2 point{threads, occupancyOf(sm, threads, needs).fraction * 100};
    if (points.size() > 1 && points.back().y == point.y && points[points.size() - 2].y == point.y) points.pop_back();
    points.push_back(point);
  }
  return points;
}

}  // namespace

void drawLimits(Canvas& canvas, const DrawContext& context, const Occupancy& occupancy, Rect& area) {
  const double em = context.em;
  Rect row = area.cutTop(em * 2.6, em * 0.5);
  const double width = (row.w - em * 0.9) / 4;
  for (const Resource resource : allOf<Resource>()) {
    Rect box = row.cutLeft(width, em * 0.3);
    const bool limits = occupancy.limitedBy(resource);
    const Color fill = limits ? context.palette.accent : context.palette.field;
    canvas.fill(box, fill, em * 0.3);
    box = box.inset(em * 0.2, em * 0.15);
    const auto write = [&](Rect line, const Phrase& phrase, Font font, double size, Color color) {
      const std::string text = context.say(phrase);
      const TextStyle style{font, em * size, limits ? fill.ink() : color, Align::centre};
      canvas.text(line.centre(), text, shrunkToFit(canvas, text, style, line.w));
    };
    const Count allowed = occupancy.allowedBy(resource);
    write(box.cutTop(box.h / 2), titleOf(resource), Font::text, 0.78, context.palette.muted);
    write(box, allowed == kUnlimited ? "no limit"_t : "≤ {0} {0|block|blocks}"_t(allowed), Font::bold, 0.85,
          context.palette.text);
  }
}

void drawOccupancyCurve(Canvas& canvas, const DrawContext& context, const LensData& data, Rect area) {
  const Axes axes = drawAxes(canvas, context, area, {kMostThreadsPerBlock, 256, "threads in a block"_t},
                             {100, area.h > context.em * 9 ? 25.0 : 50.0, "occupancy, %"_t});
  const std::vector<Vec2> points = occupancyCurve(data.sm, data.needs);
  for (std::size_t i = 1; i < points.size(); ++i) {
    canvas.line(axes.at(points[i - 1]), axes.at(points[i]), context.palette.accent, context.em / 8);
  }
  const Count threads = context.trace().threadsPerBlock();
  if (context.trace().refusal) return;
  const Vec2 own = axes.at({threads, occupancyOf(data.sm, threads, data.needs).fraction * 100});
  const Rect dot = Rect::around(own, Vec2(0.7, 0.7) * context.em);
  canvas.fill(dot, context.palette.selection, dot.w / 2);
  canvas.stroke(dot, context.palette.text, context.em / 10, dot.w / 2);
}

}  // namespace gridlens
