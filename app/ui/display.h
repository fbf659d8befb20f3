#pragma once

#include <memory>
#include <optional>

#include "app/view/geometry.h"

struct GLFWwindow;

namespace gridlens {

// The system's window with its OpenGL context, and ImGui started on both.
class Display {
 public:
  // Without a size it takes what suits the screen. Throws Error that says what is missing.
  Display(std::optional<Vec2> size, bool visible);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  GLFWwindow* handle() const { return window_.get(); }
  Vec2 framebufferSize() const;
  // How much larger than usual the system wants things drawn, in ImGui's units.
  double contentScale() const;
  void setFullScreen(bool wanted);

 private:
  struct Library {
    Library();
    ~Library();
  };

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::optional<Rect> windowedPlace_;
};

}  // namespace gridlens
