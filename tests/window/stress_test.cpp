#include <imgui_internal.h>

#include <random>

#include "app/io/kernel_options.h"
#include "app/ui/shell/commands.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class Stress : public WindowTest {
 protected:
  // Clicks, drags, scrolls, keys and typing, mostly aimed at widgets.
  void actAtRandom(std::mt19937& random) {
    ImGuiIO& io = ImGui::GetIO();
    const auto pick = [&](const auto& from) { return *std::next(from.begin(), random() % from.size()); };
    const auto pointInto = [&](Rect rect) {
      const Vec2 at = rect.corner() + rect.size() * Vec2(random() % 1000, random() % 1000) * 0.001;
      io.AddMousePosEvent(static_cast<float>(at.x), static_cast<float>(at.y));
    };
    const auto strike = [&](ImGuiKeyChord chord) {
      for (const bool down : {true, false}) {
        for (const ImGuiKey held : {ImGuiMod_Ctrl, ImGuiMod_Shift}) io.AddKeyEvent(held, down && (chord & held) != 0);
        io.AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), down);
      }
    };
    const Rect whole = Rect::at({}, vec(io.DisplaySize));
    pointInto(random() % 5 == 0 || window->widgetRects.empty() ? whole : pick(window->widgetRects).second);
    switch (const auto kind = random() % 10; kind) {
      case 0: io.AddMouseWheelEvent(0, static_cast<float>(random() % 9) - 4); break;
      case 1: strike(pick(std::array{ImGuiKey_Escape, ImGuiKey_Enter, ImGuiKey_Tab, ImGuiKey_Backspace})); break;
      case 2:
        io.AddInputCharactersUTF8(pick(std::array{"0", "7", "-1", "3,2", "99999999999", "id 5", "网格", "%s"}));
        strike(ImGuiKey_Enter);
        break;
      case 3:
      case 4:
        if (const WindowCommand entry = pick(commands()); !entry.keys.empty()) strike(pick(entry.keys));
        break;
      default:
        io.AddMouseButtonEvent(0, true);
        if (kind == 5) pointInto(whole);
        io.AddMouseButtonEvent(0, false);
    }
    while (!ImGui::GetCurrentContext()->InputEventsQueue.empty()) drawTamed();
  }

  // A file picker could write anywhere; full screen and large launches would only be slow.
  void drawTamed() {
    window->frame();
    if (window->widgetRects.contains("file.name")) work().messages.dialogs.clear();
    work().layout.presenting = work().messages.wantsScreenshot = false;
    window->display.setFullScreen(false);
    const Scene& now = scene();
    if (now.elements() > 100'000 || volume(now.grid()) > 100'000 / std::max<Count>(1, volume(now.block))) {
      work().edit(!now.isLesson() ? exampleScene("blur") : Scene());
    }
  }
};

// GRIDLENS_STRESS=SEED makes it a longer run with another seed.
TEST_F(Stress, RandomInputLeavesAWorkingWindow) {
  const std::optional<Count> seed = parseInteger(environmentVariable("GRIDLENS_STRESS"));
  std::mt19937 random(seed.value_or(0));
  for (const Vec2 size : {Vec2(640, 360), Vec2(390, 640)}) {
    open("guard=none", size);
    work().settings.folder = utf8(home.path());
    for (int event = 0; event < (seed ? 2500 : 500); ++event) actAtRandom(random);
    work().messages.dialogs.clear();
    work().edit(sceneFrom("size=7x3 grid=floor"));
    window->frame();
    settle();
    EXPECT_EQ(work().result()->analysis.coverage.missed.count, 13);
  }
}

TEST_F(Stress, RandomInputInsideABlockLeavesAWorkingWindow) {
  const std::optional<Count> seed = parseInteger(environmentVariable("GRIDLENS_STRESS"));
  std::mt19937 random(seed.value_or(0));
  open("", {900, 600});
  work().settings.folder = utf8(home.path());
  for (int round = 0; round < (seed ? 180 : 18); ++round) {
    work().messages.dialogs.clear();
    work().edit(exampleScene(std::array{"reduction", "matrix-product", "transpose-tiled"}.at(round % 3)));
    work().layout.mainTab = std::array{"shared", "lanes", "banks"}.at(round / 3 % 3);
    window->frame();
    settle();
    for (int event = 0; event < 20; ++event) actAtRandom(random);
  }
  work().messages.dialogs.clear();
  work().edit(exampleScene("matrix-product"));
  window->frame();
  settle();
  EXPECT_EQ(work().result()->analysis.coverage.covered, 70);
}

TEST_F(Stress, AWindowOfOnePixelTakesEveryCommand) {
  open("guard=none", {1, 1});
  for (const WindowCommand& entry : commands()) {
    if (!entry.isEnabled(work()) || entry.id == "present" || entry.id == "quit") continue;
    entry.run(work());
    for (int frame = 0; frame < 2; ++frame) window->frame();
    work().messages.dialogs.clear();
  }
  work().selection.playing = false;
  work().edit(sceneFrom("size=7x3"));
  window->frame();
  settle();
  EXPECT_EQ(work().result()->analysis.coverage.covered, 21);
}

TEST_F(Stress, ASliderDraggedWithoutPauseAt8kEndsOnItsLastValue) {
  open("size=7680x4320 block=16x16");
  const Rect track = rectOf("width.track");
  const auto moveTo = [&](double part) {
    ImGui::GetIO().AddMousePosEvent(static_cast<float>(track.x + track.w * part), static_cast<float>(track.centre().y));
    window->frame();
  };
  moveTo(0.97);
  ImGui::GetIO().AddMouseButtonEvent(0, true);
  std::set<Count> widths;
  for (int move = 0; move < 60; ++move) {
    moveTo(0.9 + 0.01 * (move % 8));
    widths.insert(scene().width);
  }
  ImGui::GetIO().AddMouseButtonEvent(0, false);
  settle();
  EXPECT_GT(widths.size(), 4U);
  EXPECT_EQ(work().result()->analysis.coverage.covered, scene().width * 4320);
}

}  // namespace
}  // namespace gridlens::test
