#include "app/ui/toolkit/column.h"

#include "app/ui/toolkit/rich_text.h"

namespace gridlens {

void Column::add(double height, double gap, std::function<void(Rect)> draw) {
  const double top = height_ + (blocks_.empty() ? 0 : gap * ui_.em);
  blocks_.push_back({top, height, std::move(draw)});
  height_ = top + height;
}

void Column::addText(const std::string& text, const TextStyle& style, double gap) {
  if (text.empty()) return;
  const RichText rich(ui_, text, style, area_.w);
  add(rich.height(), gap, [this, rich](Rect rect) { rich.draw(ui_.canvas, rect.corner()); });
}

void Column::addNote(const std::string& id, Color tone, const Phrase& title, const std::string& text,
                     const std::function<void(Rect)>& over) {
  if (title.empty() && text.empty()) return;
  const Vec2 padding = Vec2(0.7, 0.5) * ui_.em;
  const RichText heading(ui_, ui_.say(title), {Font::bold, ui_.em, tone}, area_.w - 2 * padding.x);
  const RichText body(ui_, text, ui_.body(), area_.w - 2 * padding.x);
  add(heading.height() + body.height() + 2 * padding.y, 0.7, [=, this](Rect rect) {
    ui_.widgetRects[id] = rect;
    ui_.canvas.fill(rect, ui_.palette.card.mixed(tone, 0.11), ui_.em * 0.45);
    heading.draw(ui_.canvas, rect.corner() + padding);
    body.draw(ui_.canvas, rect.corner() + padding + Vec2(0, heading.height()));
    if (over) over(rect);
  });
}

void Column::draw(const std::string& id, bool scrollToEnd) {
  // The margins hold focus rings and the scroll bar, so the text wraps the same with or without one.
  const double margin = ui_.em * 0.8;
  const ScrollArea scroll(id, area_.inset(-margin, 0), height_ + ui_.em * 0.3);
  if (scrollToEnd) ImGui::SetScrollY(ImGui::GetScrollMaxY());
  for (const Block& block : blocks_) {
    block.draw({scroll.content.x + margin, scroll.content.y + block.top, area_.w, block.height});
  }
}

bool drawOption(UiKit& ui, const std::string& id, Rect rect, bool isOpen, bool isRight) {
  const ButtonState state = invisibleButton(ui, id, rect, isOpen);
  const Palette& palette = ui.palette;
  const Color plain = state.hovered ? palette.fieldHover : palette.field;
  ui.canvas.fill(rect, isRight ? palette.card.mixed(palette.good, 0.14) : plain, ui.em * 0.45);
  if (isRight) ui.canvas.stroke(rect.inset(1), palette.good, 2, ui.em * 0.45);
  return state.pressed;
}

bool drawCourseHeader(UiKit& ui, Rect& area, const Phrase& title) {
  Rect header = area.cutTop(ui.em * 1.9, ui.em * 0.1);
  const bool leaves =
      button(ui, "course.leave", header.cutRight(ui.em * 1.7).inset(0, ui.em * 0.1), "×", Emphasis::quiet);
  tooltip(ui, "Back to all views and controls"_t);
  label(ui, header, title, {Font::bold, ui.em * 0.9, ui.palette.muted});
  return leaves;
}

}  // namespace gridlens
