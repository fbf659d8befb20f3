#pragma once

#include "app/model/listing.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {

// One line of the sidebar. Lines are listed before they are drawn, so that their height can fit the window.
struct ControlRow {
  std::function<void(Rect)> draw;
  bool isHeading = false;
  // Of a heading: its words, and the part of the code that its controls change.
  Phrase title = {};
  Part changes = Part::other;
};
using ControlRows = std::vector<ControlRow>;

ControlRow headingRow(UiKit& ui, const Phrase& title, Color color, const Phrase& note = {}, Part changes = Part::other);
// A name at the left, and a widget in the rest of the line.
ControlRow namedRow(UiKit& ui, const Phrase& name, std::function<void(Rect)> widget);

// Scrolls if even tight rows do not fit.
void drawControlRows(UiKit& ui, const std::string& id, const ControlRows& rows, Rect area);

}  // namespace gridlens
