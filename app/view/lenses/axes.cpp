#include "app/view/lenses/axes.h"

#include <fmt/format.h>

#include <cmath>

namespace gridlens {

Axis axisUpTo(double most, Phrase title) {
  most = std::max(most, 1e-3);
  const double power = std::pow(10, std::floor(std::log10(most / 2)));
  const double digits = most / power;
  return {most, power * (digits > 12 ? 5 : digits > 5 ? 2 : 1), std::move(title)};
}

TextStyle smallPrint(const DrawContext& context, Align align) {
  return {Font::text, context.em * 0.8, context.palette.muted, align};
}

Axes drawAxes(Canvas& canvas, const DrawContext& context, Rect rect, const Axis& across, const Axis& up) {
  const double em = context.em;
  if (!up.title.empty())
    canvas.text(rect.cutTop(em, em * 0.5).leftMiddle(), context.say(up.title), smallPrint(context));
  const Axes axes{rect.inset({up.step > 0 ? em * 2 : 0, 0, em * 1.1, em * 2.2}), {across.most, up.most}};
  const auto forEachTick = [](const Axis& axis, const auto& draw) {
    for (int tick = 0; axis.step > 0 && tick * axis.step <= axis.most; ++tick) {
      draw(tick * axis.step, fmt::format("{:g}", tick * axis.step));
    }
  };
  forEachTick(across, [&](double value, const std::string& text) {
    canvas.line(axes.at({value, 0}), axes.at({value, up.most}), context.palette.border, em / 15);
    canvas.text(axes.at({value, 0}) + Vec2(0, em * 0.7), text, smallPrint(context, Align::centre));
  });
  forEachTick(up, [&](double value, const std::string& text) {
    canvas.line(axes.at({0, value}), axes.at({across.most, value}), context.palette.border, em / 15);
    canvas.text(axes.at({0, value}) - Vec2(em * 0.4, 0), text, smallPrint(context, Align::right));
  });
  canvas.text({axes.area.centre().x, rect.bottom() - em * 0.5}, context.say(across.title),
              smallPrint(context, Align::centre));
  return axes;
}

}  // namespace gridlens
