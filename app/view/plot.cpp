#include "app/view/plot.h"

#include "app/view/markings.h"

namespace gridlens {

DrawContext Plot::asDrawn(DrawContext context, Vec2 cell) const {
  context.labels = ThreadLabels(context, cell, usualLabel()).shown();
  return context;
}

std::optional<Target> Plot::pick(const DrawContext& context, Vec2 cells) const {
  if (!Rect::at({}, extent(context)).contains(cells)) return std::nullopt;
  return Target::cell({static_cast<Count>(cells.x), static_cast<Count>(cells.y)});
}

std::optional<Target> Plot::walk(const DrawContext& context, const Focus& focus, Point step) const {
  const std::optional<Rect> from = locate(context, focus);
  return pick(context, from ? from->centre() + Vec2(step.x, step.y) : Vec2(0.5, 0.5));
}

Framing Plot::framing(const DrawContext& context, Rect outer) const {
  return {outer, outer.inset(margins(context, outer.size())), extent(context), 6 * context.em, 2 * context.em};
}

}  // namespace gridlens
