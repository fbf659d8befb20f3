#include "app/view/plot.h"

#include "app/view/markings.h"

namespace gridlens {

Phrase Plot::noteAt(Stage stage, Vec2 cell) const {
  stage.labels = ThreadLabels(stage, cell, usualLabel()).shown();
  return note(stage);
}

std::optional<Target> Plot::pick(const Stage& stage, Vec2 cells) const {
  if (!Rect::at({}, extent(stage)).contains(cells)) return std::nullopt;
  return Target::cell({static_cast<Count>(cells.x), static_cast<Count>(cells.y)});
}

std::optional<Target> Plot::walk(const Stage& stage, const Focus& focus, Point step) const {
  const std::optional<Rect> from = locate(stage, focus);
  return pick(stage, from ? from->centre() + Vec2(step.x, step.y) : Vec2(0.5, 0.5));
}

Framing Plot::framing(const Stage& stage, Rect outer) const {
  return {outer, outer.inset(margins(stage, outer.size())), extent(stage), 6 * stage.em, 2 * stage.em};
}

}  // namespace gridlens
