#include <imgui_internal.h>

#include "app/model/input.h"
#include "app/ui/shell/commands.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class Teaching : public WindowTest {
 protected:
  static const Palette& palette() { return paletteOf(Theme::light); }
  bool isLit(const std::string& plot, Point cell) {
    return countPixels(cellOf(plot, cell).inset(-3), palette().selection) > 40;
  }
  Count selectedId() { return work().focus() ? work().focus()->thread.value_or(Visitor{0, -1}).id : -1; }
};

TEST_F(Teaching, OneSelectionLightsUpEveryView) {
  open("", {1600, 900});
  for (const auto& [plot, cell] : {std::pair<std::string, Point>{"coverage", {6, 3}},
                                   {"input", {6, 3}},
                                   {"output", {6, 3}},
                                   {"memory", {33, 0}}}) {
    pointAt(cellOf(plot, cell).centre());
    EXPECT_TRUE(shows("block (1, 1) · thread (2, 1) · flat id 38 · valid")) << plot;
    EXPECT_TRUE(shows("1 * 4 + 2 = 6")) << plot;
  }
  click(cellOf("memory", {33, 0}).centre());
  pointAt({1, 1});
  EXPECT_TRUE(isLit("coverage", {6, 3}) && isLit("input", {6, 3}) && isLit("output", {6, 3}) &&
              isLit("memory", {33, 0}));
  EXPECT_FALSE(isLit("coverage", {1, 1}));
  press("1 Left Down");
  EXPECT_EQ(selectedId(), 57);
  press("Down");
  EXPECT_TRUE(shows("5 >= 9 || 5 >= 5 is true: it leaves"));
  press("Escape");
  EXPECT_EQ(selectedId(), -1);
}

TEST_F(Teaching, GoToDuplicatesAndArrows) {
  open("index=block-width");
  press("g");
  type("99,99");
  press("Return");
  EXPECT_TRUE(shows("The map ends at (11, 5)."));
  type("block 1,2 thread 1,0");
  press("Return");
  EXPECT_EQ(selectedId(), 57);
  // It stands at (5, 4) and writes index 21, pixel (3, 2); the arrow runs between the cells, clear of labels.
  EXPECT_GT(countPixels(Rect::around(cellOf("coverage", {4, 3}).leftMiddle(), {8, 16}), palette().selection), 10);
  EXPECT_EQ(countPixels(cellOf("coverage", {4, 3}).inset(5), palette().selection), 0);
  EXPECT_TRUE(isLit("output", {3, 2}));
  click(cellOf("coverage", {8, 0}).centre());
  pointAt({1, 1});
  press("7");
  EXPECT_TRUE(shows("Written 3 times, by:"));
  click("choice.1");
  EXPECT_EQ(selectedId(), 16);
  press("j");
  EXPECT_TRUE(shows("Missed: the thread with this (x, y) does not write here."));
  press("d");
  EXPECT_TRUE(shows("36 threads write pixels that are not their own"));
}

TEST_F(Teaching, TypedPixelsAddARow) {
  open("size=3x1");
  press("shift+F2");
  type("1, 200 3");
  press("Return");
  EXPECT_EQ(inputImage(scene()).pixels, (std::vector<std::uint8_t>{10, 47, 84, 1, 200, 3}));
  click(cellOf("input", {0, 0}).centre());
  press("F2");
  type("250");
  press("Return");
  EXPECT_EQ(colorOf("output", {0, 0}), Color::grey(255));
}

TEST_F(Teaching, AnArrayHasALengthUntilItsBlocksGetRows) {
  open("size=1000x1 block=256");
  EXPECT_TRUE(shows("Array") && shows("1024 launched for 1000 elements."));
  EXPECT_FALSE(window->widgetRects.contains("height"));
  click("dimensions.1");
  EXPECT_TRUE(window->widgetRects.contains("height"));
}

TEST_F(Teaching, LaunchMapHostCodeAndRecords) {
  open("block=2x2x2");
  press("2");
  EXPECT_TRUE(shows("z itself is no fault"));
  pointAt(Rect::at(cellOf("launch", {0, 0}).corner(), cellOf("launch", {0, 0}).size() * 2).centre());
  EXPECT_TRUE(shows("id = blockId * threadsPerBlock + localId"));
  EXPECT_EQ(selectedId(), 0);
  press("5");
  EXPECT_TRUE(shows("binarize<<<grid, block>>>"));
  EXPECT_TRUE(shows("(9 + 2 - 1) / 2 = 5"));
  press("3");
  click("filter");
  click("filter.1");
  EXPECT_TRUE(shows("of 30"));
  click("record.0");
  EXPECT_EQ(selectedId(), 33);
}

TEST_F(Teaching, PlaybackFillsInAndNothingLooksMissedBeforeTheEnd) {
  open("grid=2x3");
  click("reset");
  EXPECT_TRUE(shows("CUDA promises no order"));
  EXPECT_EQ(countPixels(rectOf("plot.coverage"), palette().of(Look::missed)), 0);
  press("F5");
  EXPECT_EQ(colorOf("coverage", {1, 1}), palette().of(Look::covered));
  EXPECT_EQ(colorOf("coverage", {5, 1}), palette().of(Look::notRun));
  EXPECT_EQ(colorOf("output", {8, 1}), palette().of(Look::notRun));
  click("unit");
  click("unit.0");
  press("F5 F5 F4");
  EXPECT_TRUE(shows("Thread 9 of 48"));
  EXPECT_EQ(selectedId(), 8);
  click(rectOf("scrubber.track").centre());
  EXPECT_TRUE(shows("Thread 24 of 48"));
  click("shuffle");
  EXPECT_TRUE(work().selection.playback.shuffled);
  click("speed");
  click("speed.4");
  press("space");
  EXPECT_TRUE(waitUntil([&] { return !work().selection.playing; }));
  EXPECT_EQ(colorOf("coverage", {8, 1}), palette().of(Look::missed));
}

TEST_F(Teaching, CompareKeepsThePinnedScene) {
  open("grid=2x3");
  press("c x");
  EXPECT_EQ(colorOf("pinned.coverage", {8, 0}), palette().of(Look::missed));
  EXPECT_EQ(colorOf("coverage", {8, 0}), palette().of(Look::covered));
  EXPECT_TRUE(shows("Pinned grid 2x3") && shows("Current grid rounded up: ((9+3)/4, (5+1)/2) = 3x3"));
  EXPECT_NEAR(cellOf("pinned.coverage", {8, 4}).y, cellOf("coverage", {8, 4}).y, 0.01);
  for (int zooms = 0; zooms < 2; ++zooms, press("equal")) {
    EXPECT_NEAR(cellOf("pinned.coverage", {}).w, cellOf("coverage", {}).w, 0.01);
  }
}

TEST_F(Teaching, HidingTheAnswerHidesItEverywhere) {
  open("grid=2x3", {1600, 900});
  press("h");
  for (const char* keys : {"1 4", "2 6", "3 7", "1 5 c"}) {
    press(keys);
    if (work().layout.plots["coverage"].visible) pointAt(cellOf("coverage", {8, 1}).centre());
    for (const Look look : {Look::missed, Look::covered})
      EXPECT_EQ(countPixels({0, 0, 1600, 900}, palette().of(look)), 0) << keys;
    for (const char* words : {"FAIL", "Missed", "no thread", "valid threads", "Fix it"})
      EXPECT_FALSE(shows(words)) << keys << words;
  }
  click("conceal");
  EXPECT_TRUE(shows("5 pixels have no thread"));
}

TEST_F(Teaching, EverythingWorksFromTheKeyboard) {
  open();
  std::set<ImGuiKeyChord> taken;
  for (const WindowCommand& entry : commands()) {
    for (const ImGuiKeyChord key : entry.keys) EXPECT_TRUE(taken.insert(key).second) << entry.id;
  }
  press("F10 Down Down Escape Escape");
  const auto focusRing = [] {
    const ImGuiWindow* holder = ImGui::GetCurrentContext()->NavWindow;
    return vec(holder->DC.CursorStartPos) + vec(holder->NavRectRel[0].GetCenter());
  };
  for (int tabs = 0; tabs < 40 && !rectOf("width").contains(focusRing()); ++tabs) press("Tab");
  press("Right");
  EXPECT_EQ(scene().width, 10);
  EXPECT_EQ(selectedId(), -1);
  press("Escape Right");
  EXPECT_EQ(selectedId(), 0);
  press("F1");
  EXPECT_TRUE(shows("Hide the answer"));
}

TEST_F(Teaching, AChordCountsWhenItsCtrlIsReleasedWithinTheFrame) {
  open();
  xdotool({"keydown", "ctrl"});
  xdotool({"keydown", "e", "keyup", "ctrl", "keyup", "e"});
  EXPECT_TRUE(window->widgetRects.contains("export.preview"));
}

TEST_F(Teaching, SettingsAndTheSceneComeBack) {
  home.write(".config/gridlens/settings.json", "{\"theme\": [[[");
  home.write(".config/gridlens/last-scene.toml", "size = ");
  setenv("LANGUAGE", "zh_CN", 1);
  open(WindowRequest());
  EXPECT_TRUE(shows("45 个有效线程"));
  press("l t ctrl+equal");
  enter("width.box", "11");
  work().store();
  open(WindowRequest());
  EXPECT_TRUE(shows("55 valid threads"));
  EXPECT_DOUBLE_EQ(work().settings.scale, 1.1);
  EXPECT_EQ(colorOf("coverage", {0, 0}), paletteOf(Theme::dark).of(Look::covered));
}

TEST_F(Teaching, TheBannerSaysAllOfALongCauseAndKeepsFormulasWhole) {
  for (const Vec2 size : {Vec2(700, 400), Vec2(1000, 720), Vec2(1280, 720)}) {
    open("grid=floor index=block-width", size);
    for (const char* language : {"en", "zh"}) {
      work().languageOverride = language;
      window->frame();
      EXPECT_TRUE(shows(work().result()->analysis.findings.front().why.in(work().language())));
      for (const char* formula : {"(9 + 4 − 1) / 4 = 3", "(5 + 2 − 1) / 2 = 3", "2 × 4 = 8"}) {
        const auto holds = [&](const auto& text) { return text.words.find(formula) != std::string::npos; };
        EXPECT_TRUE(std::ranges::any_of(window->canvas.transcript.value(), holds)) << size.x << language << formula;
      }
    }
  }
}

TEST_F(Teaching, TheLowerCardKeepsItsHeightUntilItIsDragged) {
  open();
  const double top = rectOf("tab.code").y;
  for (const char* key : {"5", "6", "7", "8", "4"}) {
    press(key);
    EXPECT_EQ(rectOf("tab.code").y, top) << key;
  }
  const Vec2 grip = rectOf("lower.grip").centre();
  drag(grip, grip - Vec2(0, 150));
  EXPECT_NEAR(rectOf("tab.code").y, top - 150, 2);
  press("w");
  EXPECT_EQ(rectOf("tab.code").y, top);
}

}  // namespace
}  // namespace gridlens::test
