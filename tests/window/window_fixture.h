#pragma once

#include <gtest/gtest.h>

#include "app/ui/window.h"
#include "tests/support/launch_flags.h"
#include "tests/support/scratch.h"

namespace gridlens::test {

inline Color light(Look look) { return paletteOf(Theme::light).of(look); }

// Opens the real window on an X server of its own and drives it with xdotool. Every frame is checked for ImGui and
// OpenGL errors.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // `flags` as in "size=5x2 grid=floor".
  void open(std::string_view flags = "", Vec2 size = {1280, 720});
  void open(const WindowRequest& request, Vec2 size = {1280, 720});
  void drop(const Path& file);
  void close() { window.reset(); }
  // Draws until the input is used up and the newest scene is shown.
  void settle();
  // Draws until the condition holds; false if it never does.
  bool waitUntil(const std::function<bool()>& condition);

  void xdotool(std::vector<std::string> arguments);
  void pointAt(Vec2 at);
  void click(Vec2 at);
  void click(const std::string& widget) { click(rectOf(widget).centre()); }
  void drag(Vec2 from, Vec2 to);
  // xdotool's names, with spaces between: "ctrl+z Right".
  void press(std::string_view keys);
  void type(const std::string& text);
  // Replaces a text box's content and presses Enter.
  void enter(const std::string& widget, const std::string& text);

  Workspace& work() { return window->work; }
  const Scene& scene() { return window->work.scene(); }
  Rect rectOf(const std::string& widget);
  Rect cellOf(const std::string& plot, Point cell);
  // The commonest colour in the cell: its fill, whatever is drawn on it.
  Color colorOf(const std::string& plot, Point cell);
  Count countPixels(Rect area, Color color);
  // Whether any drawn text holds these words.
  bool shows(std::string_view words);
  // Text that overlaps other text, is clipped, or is cut short; empty if there is none.
  std::string layoutFaults();
  bool has(const std::string& widget) { return window->widgetRects.contains(widget); }
  // Saves the window as NAME.png in the folder that GRIDLENS_SCREENSHOTS names, if any, to be looked at.
  void keepPicture(const std::string& name);
  // Presenter mode fills it.
  virtual Vec2 screenSize() const { return {3840, 2160}; }

  Scratch home;
  std::unique_ptr<Window> window;

 private:
  void turn(double patience);

  int server_ = 0;
};

class WindowWithNvccTest : public WindowTest {
 protected:
  void SetUp() override;
};

}  // namespace gridlens::test
