#include "app/ui/window.h"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <cmath>
#include <utility>

#include "app/io/image_file.h"
#include "app/ui/opening.h"
#include "app/ui/shell/commands.h"
#include "app/ui/shell/platform.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/toolkit/gl.h"
#include "app/ui/toolkit/window_wording.h"

namespace gridlens {
namespace {

// ImGui needs a few frames after an event to size popups and move the focus.
constexpr int kFramesToSettle = 4;

class Services final : public WindowServices {
 public:
  explicit Services(Workspace& work) : work_(work) {}

  bool isEnabled(std::string_view id) const override { return command(id).isEnabled(work_); }
  void run(std::string_view id) override { command(id).run(work_); }
  Phrase hintOf(std::string_view id) const override {
    const WindowCommand& entry = command(id);
    return entry.keys.empty() ? entry.label : "{0} ({1})"_t(entry.label, entry.keyName());
  }
  void notify(Phrase message) override { work_.notify(std::move(message)); }

 private:
  Workspace& work_;
};

bool hasInput() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

// In ImGui's order, the keys for moving and editing come before the modifiers, and characters after them.
bool repeatingKeyIsDown() {
  const auto anyIsDown = [](ImGuiKey first, ImGuiKey end) {
    const auto keys = std::span(ImGui::GetIO().KeysData).subspan(first - ImGuiKey_NamedKey_BEGIN, end - first);
    return std::ranges::any_of(keys, &ImGuiKeyData::Down);
  };
  return anyIsDown(ImGuiKey_NamedKey_BEGIN, ImGuiKey_LeftCtrl) || anyIsDown(ImGuiKey_0, ImGuiKey_CapsLock);
}

}  // namespace

Window::Window(const WindowRequest& request, std::optional<Vec2> size, bool visible)
    : display(size, visible), work(request, [this] {
        woken_ = true;
        Display::wake();
      }) {
  openRequest(work, request);
  display.onNeedsFrame = [this] { woken_ = true; };
  display.onDrop = [this](const Path& path) {
    openPath(work, path);
    woken_ = true;
  };
}

void Window::render() {
  work.update(Display::now());
  Display::beginFrame();
  const WindowScale scale = scaleOf(work, vec(ImGui::GetIO().DisplaySize), display.contentScale());
  work.layout.shape = scale.shape;
  Services services(work);
  Ui ui{{canvas, paletteOf(work.settings.theme), windowWording(work.language()), scale.em, widgetRects, keyboard_,
         services},
        work};
  applyStyle(ui.palette, ui.em);
  ImGui::NewFrame();
  canvas.beginFrame();
  widgetRects.clear();
  canvas.pushFont(Font::text, ui.em * 0.95);
  drawWindow(ui, panels_, Rect::at({}, vec(ImGui::GetIO().DisplaySize)));
  finishShortcuts(ui);
  ImGui::PopFont();
  ImGui::Render();
  nextFrameAt_ = ui.nextFrameIn ? std::optional(work.now() + *ui.nextFrameIn) : std::nullopt;
  // A held key repeats by ImGui's clock, which runs only in frames.
  if (repeatingKeyIsDown()) nextFrameAt_ = work.now() + 0.02;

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
  work.messages.noticeEnds = 0;
  const Screenshot shot = capture();
  work.attempt([&] { keepScreenshot(work, encodePng(shot.width, shot.height, shot.rgba)); });
  woken_ = true;
}

void Window::frame() {
  if (std::exchange(work.messages.wantsScreenshot, false)) saveScreenshot();
  render();
  display.showFrame();
  ++framesDrawn;
  display.setFullScreen(work.layout.presenting);
  if (const auto text = std::exchange(work.messages.forClipboard, std::nullopt)) ImGui::SetClipboardText(text->c_str());
}

bool Window::isIdle() const { return framesOwed_ == 0 && !woken_ && !hasInput(); }

double Window::rest(double patience) {
  if (followFiles(work, Display::now())) patience = std::min(patience, FileWatcher::kPeriodSeconds);
  if (nextFrameAt_) patience = std::min(patience, *nextFrameAt_ - Display::now());
  if (!isIdle() || patience <= 0) return 0;
  if (!ImGui::IsAnyItemActive()) work.store();
  return patience;
}

bool Window::turn(double patience) {
  Display::awaitEvents(rest(patience));
  if (woken_.exchange(false) || hasInput()) framesOwed_ = kFramesToSettle;
  if (nextFrameAt_ && Display::now() >= *nextFrameAt_)
    framesOwed_ = std::max(framesOwed_, work.selection.playing ? 1 : 2);
  if (framesOwed_ > 0) {
    --framesOwed_;
    frame();
  }
  return !work.messages.wantsToQuit && !display.wasClosed();
}

}  // namespace gridlens
