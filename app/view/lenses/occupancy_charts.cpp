#include "app/view/lenses/axes.h"
#include "app/view/lenses/charts.h"
#include "app/view/text_layout.h"

namespace gridlens {

void drawLimits(Canvas& canvas, const Stage& stage, const Occupancy& occupancy, Rect& area) {
  const double em = stage.em;
  Rect row = area.cutTop(em * 2.6, em * 0.5);
  const double width = (row.w - em * 0.9) / 4;
  for (const Resource resource : allOf<Resource>()) {
    Rect box = row.cutLeft(width, em * 0.3);
    const bool limits = occupancy.limitedBy(resource);
    const Color fill = limits ? stage.palette.accent : stage.palette.field;
    canvas.fill(box, fill, em * 0.3);
    box = box.inset(em * 0.2, em * 0.15);
    const auto write = [&](Rect line, const Phrase& phrase, Font font, double size, Color color) {
      const std::string text = stage.say(phrase);
      const TextStyle style{font, em * size, limits ? fill.ink() : color, Align::centre};
      canvas.text(line.centre(), text, shrunkToFit(canvas, text, style, line.w));
    };
    const Count allowed = occupancy.allowedBy(resource);
    write(box.cutTop(box.h / 2), titleOf(resource), Font::text, 0.78, stage.palette.muted);
    write(box, allowed == kUnlimited ? "no limit"_t : "≤ {0} {0|block|blocks}"_t(allowed), Font::bold, 0.85,
          stage.palette.text);
  }
}

std::vector<Vec2> occupancyCurve(const Multiprocessor& sm, KernelNeeds needs) {
  std::vector<Vec2> points;
  for (Count threads = 1; threads <= kMostThreadsPerBlock; ++threads) {
    const Vec2 point{threads, occupancyOf(sm, threads, needs).fraction * 100};
    if (points.size() > 1 && points.back().y == point.y && points[points.size() - 2].y == point.y) points.pop_back();
    points.push_back(point);
  }
  return points;
}

void drawOccupancyCurve(Canvas& canvas, const Stage& stage, const LensData& data, Rect area) {
  const Axes axes = drawAxes(canvas, stage, area, {kMostThreadsPerBlock, 256, "threads in a block"_t},
                             {100, area.h > stage.em * 9 ? 25.0 : 50.0, "occupancy, %"_t});
  const std::vector<Vec2> points = occupancyCurve(data.sm, data.needs);
  for (std::size_t i = 1; i < points.size(); ++i) {
    canvas.line(axes.at(points[i - 1]), axes.at(points[i]), stage.palette.accent, stage.em / 8);
  }
  const Count threads = stage.trace().threadsPerBlock();
  if (threads > kMostThreadsPerBlock) return;
  const Vec2 own = axes.at({threads, occupancyOf(data.sm, threads, data.needs).fraction * 100});
  const Rect dot = Rect::around(own, Vec2(0.7, 0.7) * stage.em);
  canvas.fill(dot, stage.palette.selection, dot.w / 2);
  canvas.stroke(dot, stage.palette.text, stage.em / 10, dot.w / 2);
}

}  // namespace gridlens
