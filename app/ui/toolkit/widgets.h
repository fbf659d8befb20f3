#pragma once

// Widgets that are given their rectangle. Each can be reached with Tab, and notes its place in UiKit::widgetRects.

#include "app/ui/toolkit/ui_kit.h"

namespace gridlens {

struct ButtonState {
  bool pressed = false;
  bool hovered = false;
  bool held = false;
};
// An invisible button: the base of the others.
ButtonState invisibleButton(UiKit& ui, const std::string& id, Rect rect, bool enabled = true);

enum class Emphasis : std::uint8_t { normal, primary, quiet, outlined, selected };
bool button(UiKit& ui, const std::string& id, Rect rect, const Phrase& label, Emphasis emphasis = Emphasis::normal,
            bool enabled = true);
double buttonWidth(UiKit& ui, const Phrase& label);
// A button that runs a command and names its key in a tooltip.
void commandButton(UiKit& ui, const std::string& id, Rect rect, const Phrase& label,
                   Emphasis emphasis = Emphasis::normal);
bool checkbox(UiKit& ui, const std::string& id, Rect rect, const Phrase& label, bool& value);

// These return the choice that was just made. A choice's id is "id.N".
std::optional<std::size_t> segments(UiKit& ui, const std::string& id, Rect rect, const std::vector<Phrase>& labels,
                                    std::size_t selected, Emphasis ofSelected = Emphasis::primary);
struct Choice {
  Phrase label;
  Phrase detail;  // beside the label in the open list
};
std::optional<std::size_t> dropdown(UiKit& ui, const std::string& id, Rect rect, const std::vector<Choice>& choices,
                                    std::size_t selected, Font font = Font::code, bool enabled = true);

// True when Enter is pressed in it.
bool textBox(UiKit& ui, const std::string& id, Rect rect, std::string& text, const Phrase& hint = {},
             bool takeFocus = false);

// Shows `value` in the text box that `drawBox` draws, and gives what the user typed over it once they have finished.
std::optional<std::string> editValue(UiKit& ui, const std::string& id, const std::string& value,
                                     const std::function<void(std::string& text)>& drawBox);

// Where ImGui has put the widget before it.
Rect lastItemRect();
// Whether the pointer has moved too far for a click since its button went down.
bool pointerWasDragged();

// For the widget before it.
void tooltip(UiKit& ui, const Phrase& text);
// One line, cut short if need be.
void label(UiKit& ui, Rect rect, const Phrase& text, const TextStyle& style);
// The same at the left of `row`, from which it cuts its own width and `gap`.
void leadingLabel(UiKit& ui, Rect& row, const Phrase& text, const TextStyle& style, double gap);
// One line that shrinks before it is cut short.
void fittedLabel(UiKit& ui, Rect rect, const Phrase& text, const TextStyle& style);
void progressBar(UiKit& ui, const std::string& id, Rect rect, double share);
// Draws the card and returns the room inside it.
Rect card(UiKit& ui, Rect rect);

// A region that scrolls when its content is taller. Lay the content out in `content`.
class ScrollArea {
 public:
  ScrollArea(const std::string& id, Rect rect, double contentHeight);
  ScrollArea(const ScrollArea&) = delete;
  ScrollArea& operator=(const ScrollArea&) = delete;
  ~ScrollArea();

  Rect content;
};

}  // namespace gridlens
