#include "app/view/legend.h"
#include "app/view/lenses/axes.h"
#include "app/view/lenses/charts.h"
#include "app/view/lenses/lens_colors.h"

namespace gridlens {

void drawTimings(Canvas& canvas, const DrawContext& context, const Measurement& measurement, Rect area) {
  const double em = context.em;
  const Color xy = context.palette.accent;
  const Color flat = secondColor(context.palette);
  const Color copy = context.palette.muted;
  const std::vector<LegendEntry> key{
      {Cell::of(xy), "2D"_t}, {Cell::of(flat), "flat, as many threads"_t}, {Cell::of(copy), "copy"_t}};
  drawLegend(canvas, context, key, area.cutTop(legendSize(canvas, context, key, area.w).y, em * 0.2));

  const auto rate = [](const std::optional<Timing>& timing) { return timing ? timing->gigabytesPerSecond() : 0; };
  double most = rate(measurement.copy);
  for (const ShapeTiming& shape : measurement.shapes) most = std::max({most, rate(shape.xy), rate(shape.flat)});
  area.cutLeft(em * 3);
  const Axes axes = drawAxes(canvas, context, area, axisUpTo(most, "GB/s"), {});
  Rect rows = axes.area;
  const double height = rows.h / static_cast<double>(measurement.shapes.size() + 1);
  TextStyle style = smallPrint(context, Align::right);
  style.size = std::min(style.size, height);
  const auto nextRow = [&](const std::string& name) {
    const Rect row = rows.cutTop(height);
    canvas.text(row.leftMiddle() - Vec2(em * 0.4, 0), name, style);
    return row.inset(0, height * 0.13);
  };
  const auto drawBar = [&](Rect bar, const std::optional<Timing>& timing, Color color) {
    bar.w *= rate(timing) / axes.most.x;
    if (timing) canvas.fill(bar, color);
  };
  for (const ShapeTiming& shape : measurement.shapes) {
    Rect row = nextRow(sizeText(shape.block));
    if (!shape.xy && !shape.flat) canvas.text(row.leftMiddle(), context.say("not timed"_t), style.aligned(Align::left));
    drawBar(row.cutTop(row.h / 2), shape.xy, xy);
    drawBar(row, shape.flat, flat);
  }
  drawBar(nextRow(context.say("copy"_t)), measurement.copy, copy);
}

}  // namespace gridlens
