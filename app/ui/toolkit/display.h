#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/base/system.h"
#include "app/view/geometry.h"

struct GLFWwindow;

namespace gridlens {

// The system's window, or the page's canvas, with its OpenGL context and ImGui started on both.
class Display {
 public:
  // Without a size it takes what suits the screen. Throws Error that says what is missing.
  Display(std::optional<Vec2> size, bool visible);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  // The first line of a shader.
  static const char* shaderVersion();
  // In seconds.
  static double now();
  // Ends a wait for events. Any thread may call it.
  static void wake();
  // Takes in the events that have come, and waits this long for one if there are none. A page never waits.
  static void awaitEvents(double seconds);

  static void beginFrame();
  void showFrame() const;
  bool wasClosed() const;

  GLFWwindow* handle() const;  // null in a page
  Vec2 framebufferSize() const;
  // How much larger than usual the system wants things drawn, in ImGui's units.
  double contentScale() const;
  void setFullScreen(bool wanted);

  std::function<void()> onNeedsFrame = [] {};
  std::function<void(const Path&)> onDrop = [](const Path&) {};

 private:
  static void startImGui();

  struct Native;
  std::unique_ptr<Native> native_;
};

}  // namespace gridlens
