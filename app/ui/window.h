#pragma once

#include <atomic>

#include "app/ui/arrangement.h"
#include "app/ui/toolkit/display.h"

namespace gridlens {

struct Screenshot {
  Count width = 0;
  Count height = 0;
  std::vector<std::uint8_t> rgba;  // top row first
};

// The app in its window: the loop that draws a frame when there is a reason to.
class Window {
 public:
  explicit Window(const WindowRequest& request, std::optional<Vec2> size = std::nullopt, bool visible = true);

  // Waits up to `patience` seconds for a reason to draw, and draws if one comes. False once the user has closed it.
  bool turn(double patience);
  // How many of those seconds may pass before the next turn. Before a rest it saves what has changed.
  double rest(double patience);
  void frame();
  Screenshot capture();
  bool isIdle() const;

  Display display;
  WindowCanvas canvas;
  WidgetRects widgetRects;
  Count framesDrawn = 0;

 private:
  std::atomic<bool> woken_ = true;  // before `work`, whose threads set it

 public:
  Workspace work;

 private:
  void render();
  Screenshot readPixels() const;
  void saveScreenshot();

  PanelStates panels_;  // after `work`, whose engines its tasks use
  KeyboardState keyboard_;
  int framesOwed_ = 0;
  std::optional<double> nextFrameAt_;
};

}  // namespace gridlens
