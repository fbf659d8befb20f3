#include "tests/window/window_fixture.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_internal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "app/base/files.h"
#include "app/compile/nvcc.h"
#include "app/io/image_file.h"
#include "app/ui/opening.h"
#include "app/ui/state/actions.h"
#include "app/ui/toolkit/gl.h"

namespace gridlens::test {
namespace {

std::string whole(double number) { return std::to_string(static_cast<int>(number)); }

bool sameColor(const Screenshot& shot, Count x, Count y, Color color) {
  const std::uint8_t* pixel = &shot.rgba[(y * shot.width + x) * 4];
  return std::abs(pixel[0] - color.r) + std::abs(pixel[1] - color.g) + std::abs(pixel[2] - color.b) <= 3;
}

}  // namespace

void WindowTest::SetUp() {
  if (runProgram({"sh", "-c", "command -v Xvfb && command -v xdotool"}).status != 0) {
    GTEST_SKIP() << "needs Xvfb and xdotool";
  }
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  // It picks a free display, writes its number to the pipe, and ends by itself should this process die.
  const std::string line = "exec timeout 900 Xvfb -displayfd " + std::to_string(ends[1]) + " -screen 0 " +
                           whole(screenSize().x) + "x" + whole(screenSize().y) +
                           "x24 -nolisten tcp -noreset >/dev/null 2>&1";
  const std::array<const char*, 4> arguments{"sh", "-c", line.c_str(), nullptr};
  ASSERT_EQ(posix_spawnp(&server_, "sh", nullptr, nullptr, const_cast<char**>(arguments.data()), environ), 0);
  ::close(ends[1]);
  std::string display = ":";
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) display += digit;
  ::close(ends[0]);
  ASSERT_NE(display, ":");
  setenv("DISPLAY", display.c_str(), 1);
  setenv("HOME", home.path().c_str(), 1);
  setenv("LANGUAGE", "en", 1);
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_PICTURES_DIR", "WAYLAND_DISPLAY"}) unsetenv(name);
}

void WindowTest::TearDown() {
  close();
  if (server_ == 0) return;
  kill(server_, SIGTERM);
  waitpid(server_, nullptr, 0);
}

void WindowTest::open(std::string_view flags, Vec2 size) { open({sceneFrom(flags), {}, {}}, size); }

void WindowTest::open(const WindowRequest& request, Vec2 size) {
  close();
  window = std::make_unique<Window>(request, size);
  window->canvas.transcript.emplace();
  ImGui::GetIO().ConfigErrorRecoveryEnableAssert = false;
  ImGui::GetIO().MouseDoubleClickTime = 0;  // or the machine's speed would decide what is a double click
  ImGui::GetIO().KeyRepeatDelay = 1e6;      // and how often a key counts
  ImGui::GetCurrentContext()->ErrorCallback = [](ImGuiContext*, void*, const char* message) {
    ADD_FAILURE() << message;
  };
  glfwSetWindowPos(window->display.handle(), 0, 0);
  glfwFocusWindow(window->display.handle());
  pointAt({1, 1});
}

void WindowTest::turn(double patience) {
  window->turn(patience);
  EXPECT_EQ(gl::GetError(), GLenum{GL_NO_ERROR});
}

bool WindowTest::waitUntil(const std::function<bool()>& condition) {
  for (const double end = glfwGetTime() + 120; !condition(); turn(0.02)) {
    if (glfwGetTime() > end) return false;
  }
  return true;
}

void WindowTest::settle() {
  // A round trip to the server brings in every event that xdotool has sent.
  double x = 0;
  glfwGetCursorPos(window->display.handle(), &x, &x);
  turn(0);
  EXPECT_TRUE(waitUntil([&] {
    return window->isIdle() && work().document.launches.upToDate() && !work().document.launches.searchingFix();
  }));
}

void WindowTest::xdotool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "xdotool");
  const Outcome outcome = runProgram(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  settle();
}

void WindowTest::pointAt(Vec2 at) { xdotool({"mousemove", whole(at.x), whole(at.y)}); }

void WindowTest::click(Vec2 at) {
  pointAt(at);
  xdotool({"mousedown", "1", "mouseup", "1"});
}

void WindowTest::drag(Vec2 from, Vec2 to) {
  pointAt(from);
  xdotool({"mousedown", "1"});
  pointAt((from + to) * 0.5);
  pointAt(to);
  xdotool({"mouseup", "1"});
}

void WindowTest::drop(const Path& file) {
  openPath(work(), file);
  window->frame();
  settle();
}

void WindowWithNvccTest::SetUp() {
  if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  WindowTest::SetUp();
}

void WindowTest::press(std::string_view keys) {
  // The window reads the modifiers' state when it handles a key, so they stay down until it has.
  for (const std::string_view chord : split(keys, ' ')) {
    std::vector<std::string_view> parts = split(chord, '+');
    const std::string key(parts.back());
    parts.pop_back();
    for (const std::string_view modifier : parts) xdotool({"keydown", std::string(modifier)});
    xdotool({"key", key});
    for (const std::string_view modifier : parts) xdotool({"keyup", std::string(modifier)});
  }
}

void WindowTest::type(const std::string& text) { xdotool({"type", "--delay", "2", "--", text}); }

void WindowTest::enter(const std::string& widget, const std::string& text) {
  click(widget);
  press("ctrl+a");
  type(text);
  press("Return");
}

Rect WindowTest::rectOf(const std::string& widget) {
  const auto found = window->widgetRects.find(widget);
  if (found == window->widgetRects.end()) throw std::runtime_error("the window shows no " + widget);
  return found->second;
}

Rect WindowTest::cellOf(const std::string& plot, Point cell) {
  const PlotState& state = work().layout.plots.at(plot);
  return state.camera.project(state.framing).rectOf(cell);
}

Color WindowTest::colorOf(const std::string& plot, Point cell) {
  const Screenshot shot = window->capture();
  const Rect rect = cellOf(plot, cell).intersection(Rect::at({}, {shot.width, shot.height}));
  std::map<std::uint32_t, int> counts{{0, 0}};
  for (auto y = static_cast<Count>(rect.y); y < static_cast<Count>(rect.bottom()); ++y) {
    for (auto x = static_cast<Count>(rect.x); x < static_cast<Count>(rect.right()); ++x) {
      const std::uint8_t* pixel = &shot.rgba[(y * shot.width + x) * 4];
      ++counts[pixel[0] << 16 | pixel[1] << 8 | pixel[2]];
    }
  }
  return Color::hex(std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first);
}

Count WindowTest::countPixels(Rect area, Color color) {
  const Screenshot shot = window->capture();
  area = area.intersection(Rect::at({}, {shot.width, shot.height}));
  Count found = 0;
  for (auto y = static_cast<Count>(area.y); y < static_cast<Count>(area.bottom()); ++y) {
    for (auto x = static_cast<Count>(area.x); x < static_cast<Count>(area.right()); ++x)
      found += sameColor(shot, x, y, color) ? 1 : 0;
  }
  return found;
}

void WindowTest::keepPicture(const std::string& name) {
  const char* folder = std::getenv("GRIDLENS_SCREENSHOTS");
  if (!folder) return;
  const Screenshot shot = window->capture();
  writeFile(Path(folder) / (name + ".png"), encodePng(shot.width, shot.height, shot.rgba));
}

bool WindowTest::shows(std::string_view words) {
  std::string all;
  for (const auto& text : window->canvas.transcript.value_or(std::vector<WindowCanvas::DrawnText>())) all += text.words;
  // Lines may wrap at any space.
  return replaceAll(all, " ", "").find(replaceAll(words, " ", "")) != std::string::npos;
}

std::string WindowTest::layoutFaults() {
  const auto texts = window->canvas.transcript.value_or(std::vector<WindowCanvas::DrawnText>());
  std::string faults = texts.empty() ? "nothing is drawn" : "";
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    const Rect seen = text->box.intersection(text->clip.inset(-1));
    if (seen.w < text->box.w - 0.01 || seen.h < text->box.h - 0.01) faults += "clipped: " + text->words + "\n";
    const bool opensDialog =
        std::ranges::any_of(work().language().table, [&](const auto& entry) { return entry.second == text->words; }) ||
        Language::find("zh")->table.contains(text->words);
    if (text->words.ends_with("…") && !opensDialog) faults += "cut short: " + text->words + "\n";
    for (auto other = texts.begin(); other != text; ++other) {
      if (other->layer == text->layer && !other->box.inset(1).intersection(text->box.inset(1)).empty()) {
        faults += "overlap: " + other->words + " | " + text->words + "\n";
      }
    }
  }
  return faults;
}

}  // namespace gridlens::test
