#include "app/ui/toolkit/control_rows.h"

namespace gridlens {

ControlRow headingRow(UiKit& ui, const Phrase& title, Color color, const Phrase& note, Part changes) {
  const auto draw = [&ui, title, color, note](Rect row) {
    TextStyle style = ui.heading();
    style.color = color;
    const double width = std::max(ui.canvas.widthOf(ui.say(title), style), style.size) + 1;  // a kernel may be called k
    label(ui, row.cutLeft(width, ui.em * 0.5), title, style);
    label(ui, row, note, ui.aside().aligned(Align::right));
  };
  return {draw, true, title, changes};
}

ControlRow namedRow(UiKit& ui, const Phrase& name, std::function<void(Rect)> widget) {
  return {[&ui, name, widget = std::move(widget)](Rect row) {
    label(ui, row.cutLeft(ui.em * 3.3, ui.em * 0.1), name, ui.aside());
    widget(row);
  }};
}

void drawControlRows(UiKit& ui, const std::string& id, const ControlRows& rows, Rect area) {
  if (rows.empty()) return;
  const auto lines = static_cast<double>(rows.size());
  const auto sections =
      static_cast<double>(std::ranges::count(rows.begin() + 1, rows.end(), true, &ControlRow::isHeading));
  const double pitch = std::clamp((area.h - 1) / (lines + sections * 0.12), ui.em * 1.6, ui.em * 2.2);
  const double gap = std::clamp((area.h - 1 - lines * pitch) / std::max(sections, 1.0), 0.0, ui.em * 1.1);
  // The margin leaves room for focus rings, and for the scroll bar.
  const double margin = ui.em * 0.6;
  const ScrollArea scroll(id, area.inset(-margin, 0), lines * pitch + sections * gap);
  Rect rest = scroll.content.inset(margin, 0);
  for (const ControlRow& row : rows) {
    if (row.isHeading && &row != &rows.front()) rest.cutTop(gap);
    row.draw(rest.cutTop(pitch).inset(0, std::max(ui.em * 0.1, (pitch - ui.em * 1.8) / 2)));
  }
}

}  // namespace gridlens
