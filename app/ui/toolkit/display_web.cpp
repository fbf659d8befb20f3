#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <chrono>
#include <utility>

#include "app/ui/toolkit/browser.h"
#include "app/ui/toolkit/display.h"
#include "app/ui/toolkit/gl.h"

namespace gridlens {
namespace {

struct CanvasSize {
  int width = 1;
  int height = 1;
  double pixelRatio = 1;
} canvasSize;

const char* cssCursor(ImGuiMouseCursor cursor) {
  switch (cursor) {
    case ImGuiMouseCursor_TextInput: return "text";
    case ImGuiMouseCursor_ResizeNS: return "ns-resize";
    case ImGuiMouseCursor_ResizeEW: return "ew-resize";
    case ImGuiMouseCursor_Hand: return "pointer";
    default: return "default";
  }
}

// A finger has no wheel, so it scrolls a list by dragging what is no widget.
void scrollByTouch() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  ImGuiWindow* held = context.ActiveIdWindow;
  if (context.IO.MouseSource != ImGuiMouseSource_TouchScreen || !held || context.ActiveId != held->MoveId) return;
  if (held->ScrollbarY) ImGui::SetScrollY(held, held->Scroll.y - context.IO.MouseDelta.y);
}

}  // namespace

struct Display::Native {
  bool fullScreen = false;
};

Display::Display(std::optional<Vec2> /*size*/, bool /*visible*/) : native_(std::make_unique<Native>()) {
  browserStartGraphics();
#define GRIDLENS_LOAD(name) gl::name = ::gl##name;
  GRIDLENS_GL_FUNCTIONS(GRIDLENS_LOAD)
#undef GRIDLENS_LOAD

  startImGui();
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) { browserCopy(text); };
  platform.Platform_SetImeDataFn = [](ImGuiContext*, ImGuiViewport*, ImGuiPlatformImeData* input) {
    browserSetTyping(input->WantTextInput, input->InputPos.x, input->InputPos.y, input->InputLineHeight);
  };
}

Display::~Display() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

const char* Display::shaderVersion() { return "#version 300 es"; }

double Display::now() {
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// All work happens within a turn, and the page asks Window::rest when to take the next.
void Display::wake() {}
void Display::awaitEvents(double /*seconds*/) {}

void Display::beginFrame() {
  static double lastFrame = 0;
  ImGui_ImplOpenGL3_NewFrame();
  browserFitCanvas(&canvasSize.width, &canvasSize.height, &canvasSize.pixelRatio);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(canvasSize.width), static_cast<float>(canvasSize.height)};
  io.MouseDragThreshold = io.MouseDoubleClickMaxDist = static_cast<float>(6 * canvasSize.pixelRatio);
  const double time = now();
  io.DeltaTime = static_cast<float>(std::max(time - std::exchange(lastFrame, time), 1e-4));  // browsers blur the clock
}

void Display::showFrame() const {
  browserSetCursor(cssCursor(ImGui::GetMouseCursor()));
  scrollByTouch();
}

bool Display::wasClosed() const { return false; }
GLFWwindow* Display::handle() const { return nullptr; }
Vec2 Display::framebufferSize() const { return {canvasSize.width, canvasSize.height}; }
double Display::contentScale() const { return canvasSize.pixelRatio; }

void Display::setFullScreen(bool wanted) {
  if (std::exchange(native_->fullScreen, wanted) != wanted) browserSetFullScreen(wanted);
}

}  // namespace gridlens
