#include "app/ui/window.h"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <cmath>
#include <utility>

#include "app/io/image_file.h"
#include "app/ui/actions.h"
#include "app/ui/commands.h"
#include "app/ui/gl.h"
#include "app/ui/platform.h"
#include "app/ui/window_wording.h"

namespace gridlens {
namespace {

// ImGui needs a few frames after an event to size popups and move the focus.
constexpr int kFramesToSettle = 4;
constexpr double kBodyTextPixels = 15;
// The least room that the layout needs, in ems.
constexpr Vec2 kLeastRoom{64, 36};
// A projected screen looks the same at every resolution.
constexpr Vec2 kPresenterRoom{70, 40};

bool hasInput() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

}  // namespace

Window::Window(const WindowRequest& request, std::optional<Vec2> size, bool visible)
    : display(size, visible), work(request, [this] {
        woken_ = true;
        Display::wake();
      }) {
  display.onNeedsFrame = [this] { woken_ = true; };
  display.onDrop = [this](const Path& path) {
    openPath(work, path);
    woken_ = true;
  };
}

// The interface grows with a large window, and shrinks rather than clip in a small one.
double Window::bodyTextSize() const {
  const Vec2 room = vec(ImGui::GetIO().DisplaySize);
  const double natural =
      work.presenting ? std::min(room.x / kPresenterRoom.x, room.y / kPresenterRoom.y)
                      : kBodyTextPixels * std::max(display.contentScale(), std::min(room.x / 1600, room.y / 900));
  const double wanted = natural * work.settings.scale;
  return std::max(4.0, std::round(2 * std::min({wanted, room.x / kLeastRoom.x, room.y / kLeastRoom.y})) / 2);
}

void Window::render() {
  work.update(Display::now());
  Display::beginFrame();
  Ui ui{work,
        canvas,
        paletteOf(work.settings.theme),
        windowWording(work.language()),
        bodyTextSize(),
        widgetRects,
        keyboard_,
        std::nullopt};
  applyStyle(ui.palette, ui.em);
  ImGui::NewFrame();
  canvas.beginFrame();
  widgetRects.clear();
  canvas.pushFont(Font::text, ui.em * 0.95);
  drawWindow(ui, Rect::at({}, vec(ImGui::GetIO().DisplaySize)));
  finishShortcuts(ui);
  ImGui::PopFont();
  ImGui::Render();
  nextFrameAt_ = ui.nextFrameIn ? std::optional(work.now + *ui.nextFrameIn) : std::nullopt;
  // A held key repeats by ImGui's clock, which runs only in frames.
  const auto isDown = [](const ImGuiKeyData& key) { return key.Down; };
  if (std::ranges::any_of(std::span(ImGui::GetIO().KeysData).first(ImGuiKey_LeftCtrl - ImGuiKey_NamedKey_BEGIN),
                          isDown) ||
      std::ranges::any_of(std::span(ImGui::GetIO().KeysData)
                              .subspan(ImGuiKey_0 - ImGuiKey_NamedKey_BEGIN, ImGuiKey_CapsLock - ImGuiKey_0),
                          isDown)) {
    nextFrameAt_ = work.now + 0.02;
  }

  const Vec2 size = display.framebufferSize();
  const Color page = ui.palette.page;
  gl::Viewport(0, 0, static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y));
  gl::ClearColor(page.r / 255.F, page.g / 255.F, page.b / 255.F, 1);
  gl::Clear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Screenshot Window::readPixels() const {
  const Vec2 size = display.framebufferSize();
  Screenshot shot{static_cast<Count>(size.x), static_cast<Count>(size.y), {}};
  const Count rowBytes = shot.width * 4;
  shot.rgba.resize(rowBytes * shot.height);
  gl::ReadPixels(0, 0, static_cast<GLsizei>(shot.width), static_cast<GLsizei>(shot.height), GL_RGBA, GL_UNSIGNED_BYTE,
                 shot.rgba.data());
  const auto row = [&](Count y) { return shot.rgba.begin() + y * rowBytes; };
  for (Count y = 0; y < shot.height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(shot.height - 1 - y));
  for (std::size_t alpha = 3; alpha < shot.rgba.size(); alpha += 4) shot.rgba[alpha] = 255;
  return shot;
}

Screenshot Window::capture() {
  render();
  return readPixels();
}

void Window::saveScreenshot() {
  work.noticeEnds = 0;
  const Screenshot shot = capture();
  work.attempt([&] { keepScreenshot(work, encodePng(shot.width, shot.height, shot.rgba)); });
  woken_ = true;
}

void Window::frame() {
  if (std::exchange(work.wantsScreenshot, false)) saveScreenshot();
  render();
  display.showFrame();
  ++framesDrawn;
  display.setFullScreen(work.presenting);
  if (const auto text = std::exchange(work.forClipboard, std::nullopt)) ImGui::SetClipboardText(text->c_str());
}

bool Window::isIdle() const { return framesOwed_ == 0 && !woken_ && !hasInput(); }

double Window::rest(double patience) {
  if (work.followKernelFile(Display::now())) patience = std::min(patience, FileWatcher::kPeriodSeconds);
  if (nextFrameAt_) patience = std::min(patience, *nextFrameAt_ - Display::now());
  if (!isIdle() || patience <= 0) return 0;
  if (!ImGui::IsAnyItemActive()) work.store();
  return patience;
}

bool Window::turn(double patience) {
  Display::awaitEvents(rest(patience));
  if (woken_.exchange(false) || hasInput()) framesOwed_ = kFramesToSettle;
  if (nextFrameAt_ && Display::now() >= *nextFrameAt_) framesOwed_ = std::max(framesOwed_, work.playing ? 1 : 2);
  if (framesOwed_ > 0) {
    --framesOwed_;
    frame();
  }
  return !work.wantsToQuit && !display.wasClosed();
}

}  // namespace gridlens
