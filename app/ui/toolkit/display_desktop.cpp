#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include "app/base/error.h"
#include "app/base/system.h"
#include "app/ui/toolkit/clipboard.h"
#include "app/ui/toolkit/display.h"
#include "app/ui/toolkit/gl.h"

namespace gridlens {
namespace {

std::string lastGlfwError() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description ? description : "?";
}

#ifdef GLFW_PLATFORM
bool isWayland() { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND; }
bool isWindows() { return glfwGetPlatform() == GLFW_PLATFORM_WIN32; }
#else
bool isWayland() { return false; }
bool isWindows() { return false; }
#endif

Vec2 sizeForScreen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  int width = 1600;
  int height = 900;
  float scale = 1;
  if (monitor) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
  }
  // Their screens are measured in pixels and their windows in scaled units, and a title bar needs room.
  if (isWayland() || isWindows()) {
    width = static_cast<int>(0.95 * width / scale);
    height = static_cast<int>(0.85 * height / scale);
    scale = 1;
  }
  return {std::clamp<double>(1600 * scale, 1, std::max(width, 640)),
          std::clamp<double>(900 * scale, 1, std::max(height, 400))};
}

// Windows would put each new window further to the lower right, even past the edge of the screen.
void centreOnScreen(GLFWwindow* window) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (!monitor) return;
  struct {
    int x, y;
  } corner{}, room{}, size{};
  glfwGetMonitorWorkarea(monitor, &corner.x, &corner.y, &room.x, &room.y);
  glfwGetWindowSize(window, &size.x, &size.y);
  glfwSetWindowPos(window, corner.x + (room.x - size.x) / 2, corner.y + (room.y - size.y) / 2);
}

GLFWwindow* createWindow(Vec2 size, bool visible) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // a presenter may click on a second screen
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, isWindows());
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "gridlens");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gridlens");
#endif
  GLFWwindow* window =
      glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), "gridlens", nullptr, nullptr);
  if (window && isWindows()) centreOnScreen(window);
  if (window) return window;
  throw Error(
      "The window needs OpenGL 3.3, which this display does not offer ({0}). report and export work without it."_t(
          lastGlfwError()));
}

Rect placeOf(GLFWwindow* window) {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  glfwGetWindowPos(window, &x, &y);
  glfwGetWindowSize(window, &width, &height);
  return Rect::at({x, y}, {width, height});
}

// The screen that holds the window's centre: the projector, if that is where the lecturer dragged it.
// On Wayland, the screen that was plugged in last.
GLFWmonitor* monitorOf(GLFWwindow* window) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  if (isWayland() && count > 0) return monitors[count - 1];  // it keeps the window's place secret
  for (int i = 0; i < count; ++i) {
    int x = 0;
    int y = 0;
    glfwGetMonitorPos(monitors[i], &x, &y);
    const GLFWvidmode* mode = glfwGetVideoMode(monitors[i]);
    if (mode && Rect::at({x, y}, {mode->width, mode->height}).contains(placeOf(window).centre())) return monitors[i];
  }
  return glfwGetPrimaryMonitor();
}

Display& displayOf(GLFWwindow* window) { return *static_cast<Display*>(glfwGetWindowUserPointer(window)); }

struct Glfw {
  Glfw();
  ~Glfw() { glfwTerminate(); }
};

Glfw::Glfw() {
#ifdef GLFW_PLATFORM
  // Left to itself, GLFW prints an error where there is no Wayland, and gives up where WAYLAND_DISPLAY is stale.
  if (glfwPlatformSupported(GLFW_PLATFORM_X11)) {
    glfwInitHint(GLFW_PLATFORM, GLFW_ANY_PLATFORM);
    if (!environmentVariable("WAYLAND_DISPLAY").empty() && glfwInit()) return;
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  }
#endif
  if (glfwInit()) return;
  throw Error(
      "The window needs a display, and none answers ({0}). report and export work without one."_t(lastGlfwError()));
}

}  // namespace

struct Display::Native {
  Glfw library;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window{nullptr, glfwDestroyWindow};
  std::optional<Rect> windowedPlace;
};

Display::Display(std::optional<Vec2> size, bool visible) : native_(std::make_unique<Native>()) {
  native_->window.reset(createWindow(size.value_or(sizeForScreen()), visible));
  glfwMakeContextCurrent(handle());
  glfwSwapInterval(visible ? 1 : 0);
#define GRIDLENS_LOAD(name)                                                        \
  gl::name = reinterpret_cast<decltype(gl::name)>(glfwGetProcAddress("gl" #name)); \
  if (!gl::name) throw Error("The graphics driver lacks {0}."_t("gl" #name));
  GRIDLENS_GL_FUNCTIONS(GRIDLENS_LOAD)
#undef GRIDLENS_LOAD

  startImGui();
  ImGui_ImplGlfw_InitForOpenGL(handle(), true);

  glfwSetWindowUserPointer(handle(), this);
  glfwSetWindowRefreshCallback(handle(), [](GLFWwindow* window) { displayOf(window).onNeedsFrame(); });
  glfwSetFramebufferSizeCallback(handle(), [](GLFWwindow* window, int, int) { displayOf(window).onNeedsFrame(); });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) displayOf(window).onDrop(pathFromUtf8(paths[0]));
  });
}

Display::~Display() {
  releaseClipboard();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

const char* Display::shaderVersion() { return "#version 330 core"; }
double Display::now() { return glfwGetTime(); }
void Display::wake() { glfwPostEmptyEvent(); }
void Display::awaitEvents(double seconds) { seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents(); }

void Display::beginFrame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
}

void Display::showFrame() const { glfwSwapBuffers(handle()); }
bool Display::wasClosed() const { return glfwWindowShouldClose(handle()) != 0; }
GLFWwindow* Display::handle() const { return native_->window.get(); }

Vec2 Display::framebufferSize() const {
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(handle(), &width, &height);
  return {width, height};
}

double Display::contentScale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale / std::max(1.F, ImGui::GetIO().DisplayFramebufferScale.x);
}

void Display::setFullScreen(bool wanted) {
  if (wanted == native_->windowedPlace.has_value()) return;
  if (native_->windowedPlace) {
    const Rect place = *native_->windowedPlace;
    native_->windowedPlace.reset();
    return glfwSetWindowMonitor(handle(), nullptr, static_cast<int>(place.x), static_cast<int>(place.y),
                                static_cast<int>(place.w), static_cast<int>(place.h), GLFW_DONT_CARE);
  }
  native_->windowedPlace = placeOf(handle());
  GLFWmonitor* monitor = monitorOf(handle());
  if (const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr) {
    glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  }
}

}  // namespace gridlens
