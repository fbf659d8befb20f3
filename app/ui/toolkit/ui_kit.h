#pragma once

#include <map>

#include "app/base/phrase.h"
#include "app/ui/toolkit/window_canvas.h"

namespace gridlens {

// Where each widget stood in the last frame, by its id.
using WidgetRects = std::map<std::string, Rect>;

// What the keyboard was doing when the last frame ended.
struct KeyboardState {
  bool captured = false;    // by a text box, a menu or a dialog
  bool navigating = false;  // Tab has put a focus ring on a widget
  bool inMenu = false;
  ImGuiKeyChord modifiers = 0;
  ImGuiID focusHolder = 0;  // ImGui's window that had the focus
  std::string editedBox;    // the id of a box that shows a value of the scene, while it holds `editedText` instead
  std::string editedText;
  std::string waitingCommand;  // whose key was pressed in that box
  std::string typedAhead;      // digits for a lesson's answer box, until it has the focus
};

// What a widget may ask of the window. Commands go by their ids.
class WindowServices {
 public:
  virtual ~WindowServices() = default;

  virtual bool isEnabled(std::string_view command) const = 0;
  virtual void run(std::string_view command) = 0;
  // Its name and key.
  virtual Phrase hintOf(std::string_view command) const = 0;
  virtual void notify(Phrase message) = 0;
};

// What every part of a frame draws with.
struct UiKit {
  WindowCanvas& canvas;
  const Palette& palette;
  const Language& language;
  double em;  // the size of body text, which sets every other length
  WidgetRects& widgetRects;
  KeyboardState& keyboard;
  WindowServices& window;
  std::optional<double> nextFrameIn;

  std::string say(const Phrase& phrase) const { return phrase.in(language); }
  // An idle window draws nothing, so whatever moves by itself asks for its next frame.
  void redrawIn(double seconds) { nextFrameIn = std::min(seconds, nextFrameIn.value_or(seconds)); }

  TextStyle body() const { return {Font::text, em * 0.95, palette.text}; }
  TextStyle heading() const { return {Font::bold, em, palette.text}; }
  TextStyle aside() const { return {Font::text, em * 0.87, palette.muted}; }
  TextStyle code() const { return {Font::code, em * 0.9, palette.text}; }
};

void applyStyle(const Palette& palette, double em);

}  // namespace gridlens
