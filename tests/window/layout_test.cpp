// The picture gets its room first: on a laptop, in an iframe, on a phone and on a projector.

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include "app/course/lesson_file.h"
#include "app/ui/state/offered_views.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class SizedWindow : public WindowTest, public testing::WithParamInterface<std::pair<int, int>> {
 protected:
  static Vec2 size() { return {GetParam().first, GetParam().second}; }

  void speak(const char* language) {
    work().languageOverride = language;
    work().wake();
    settle();
  }
  bool showsIn(Rect area, const std::string& words, double leastHeight = 0) {
    return std::ranges::any_of(window->canvas.transcript.value(), [&](const auto& text) {
      return text.words == words && area.contains(text.box.centre()) && text.box.h >= leastHeight;
    });
  }
  void check(const std::string& name) {
    const std::string faults = layoutFaults();
    for (const std::string_view fault : split(faults, '\n')) {
      // Lanes shortens a signature, which stands whole in the code below it.
      EXPECT_TRUE(fault.empty() || fault.starts_with("cut short: __global__"))
          << name << " " << work().language().code << " " << fault;
    }
    keepPicture(std::to_string(GetParam().first) + "-" + work().language().code + "-" + name);
  }
};

using Laptop = SizedWindow;
INSTANTIATE_TEST_SUITE_P(Sizes, Laptop,
                         testing::Values(std::pair(1366, 640), std::pair(1280, 590), std::pair(960, 560)));

TEST_P(Laptop, TheMapShowsItsIndicesAndTheOutputItsValues) {
  open(WindowRequest(), size());
  EXPECT_TRUE(has("offer.accept")) << "a first visit has the least room";
  for (const char* language : {"en", "zh"}) {
    speak(language);
    EXPECT_GE(cellOf("coverage", {}).w, size().x > 1000 ? 40 : 26) << language;
    EXPECT_TRUE(showsIn(cellOf("coverage", {8, 4}), "44")) << language;
    EXPECT_TRUE(showsIn(cellOf("output", {4, 0}), "255")) << language;
    const Color frame = paletteOf(Theme::light).text;
    const Rect cell = cellOf("coverage", {1, 0});
    const Count above = countPixels(Rect::around({cell.centre().x, cell.y}, {10, 6}), frame);
    EXPECT_GT(above, 0);
    EXPECT_EQ(above, countPixels(Rect::around({cell.centre().x, cell.y + cell.h * 5}, {10, 6}), frame))
        << "the image's frame is thinner at the top";
  }
}

TEST_P(Laptop, TheFrameOfALargeImageHasFourSides) {
  open("", size());
  openLesson(work(), findLesson("schedule"), 0);
  speak("en");
  for (const Point edge : {Point{0, 384}, {1023, 384}, {512, 0}, {512, 767}}) {
    const Rect around = Rect::around(cellOf("coverage", edge).centre(), {12, 12});
    EXPECT_LE(countPixels(around, paletteOf(Theme::light).card), 12 * 11) << edge.x << "," << edge.y;
  }
}

TEST_P(Laptop, ATooltipCoversNoCellThatItNames) {
  open("index=block-width", size());
  for (const Point cell : {Point{0, 0}, {8, 0}, {4, 1}, {5, 2}, {0, 4}, {8, 4}, {11, 5}}) {
    pointAt(cellOf("coverage", cell).centre());
    const Focus& focus = *work().focus();
    std::vector<Point> named{cell};
    for (const Visitor& writer : focus.writers.first) named.push_back(writer.at());
    for (const Visitor& owner : focus.owners.first) {
      if (owner.record.writes()) named.push_back(scene().shape().pixelOf(owner.record.index));
    }
    for (const Point other : named)
      EXPECT_TRUE(rectOf("tooltip").intersection(cellOf("coverage", other)).empty()) << cell.x << "," << cell.y;
  }
}

TEST_P(Laptop, EveryViewFits) {
  open("grid=floor", size());
  const auto checkEach = [&](const std::string& prefix) {
    for (const char* language : {"en", "zh"}) {
      speak(language);
      for (const View* view : offeredIn(work(), {Slot::side, Slot::strip, Slot::lower, Slot::main})) {
        work().layout.mainTab = "coverage";
        work().layout.bringForward(*view, false);
        work().wake();
        settle();
        EXPECT_TRUE(has("panel." + view->name)) << view->name;
        check(prefix + view->name);
      }
    }
  };
  checkEach("view-");
  work().layout = {};
  for (const char* language : {"en", "zh"}) {
    speak(language);
    for (const std::string key : {"ctrl+1", "ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5", "c"}) {
      press(key);
      check("key-" + key);
      press(key);
    }
  }
}

TEST_P(Laptop, TheFirstStepOfEveryLessonFits) {
  open("", size());
  for (const char* language : {"en", "zh"}) {
    for (const Lesson& lesson : builtInLessons()) {
      openLesson(work(), lesson, 0);
      speak(language);
      check("lesson-" + lesson.id);
      EXPECT_TRUE(ImGui::GetIO().WantTextInput || !ImGui::GetIO().NavVisible) << "a stray focus ring in " << lesson.id;
    }
  }
}

TEST_P(Laptop, ATileShowsItsValues) {
  open("", size());
  openLesson(work(), findLesson("tiling"), 1);
  for (const char* language : {"en", "zh"}) {
    speak(language);
    check("tiling");
    const auto isValue = [&](const auto& text) {
      return rectOf("panel.shared").contains(text.box.centre()) && text.box.h >= 8 &&
             text.words.find_first_not_of("0123456789") == std::string::npos;
    };
    EXPECT_GE(std::ranges::count_if(window->canvas.transcript.value(), isValue), 32) << "two tiles of 4x4";
  }
}

TEST_P(Laptop, ExportFits) {
  open("grid=floor", size());
  press("ctrl+e");
  for (const char* language : {"en", "zh"}) {
    speak(language);
    keepPicture(std::to_string(GetParam().first) + "-" + language + "-export");
    EXPECT_GT(countPixels(rectOf("export.preview"), light(Look::missed)), 1000);
    EXPECT_TRUE(Rect::at({}, size()).contains(rectOf("dialog.accept").centre()));
  }
}

using Panels = WindowTest;

TEST_F(Panels, TheMemoryStripLeavesTheMapItsRoom) {
  open("size=20x12", {1440, 800});
  EXPECT_GE(cellOf("coverage", {}).h * 12, 360);
  press("8");
  EXPECT_TRUE(has("panel.memory"));
  EXPECT_GE(cellOf("coverage", {}).h * 12, 360);
}

TEST_F(Panels, EachFillsTheWindowOnADoubleClickOfItsTitle) {
  open("", {1366, 640});
  for (const std::string view : {"coverage", "output", "code"}) {
    for (const bool fills : {true, false}) {
      pointAt(rectOf("title." + view).centre());
      ImGui::GetIO().MouseDoubleClickTime = 1e6;
      xdotool({"click", "--repeat", "2", "--delay", "1", "1"});
      ImGui::GetIO().MouseDoubleClickTime = 0;
      EXPECT_EQ(rectOf("panel." + view).w * rectOf("panel." + view).h > 1366 * 640 * 0.7, fills) << view;
      EXPECT_NE(has("width"), fills) << view;
    }
  }
}

TEST_F(Panels, EachTakesALaunchThatWasRefused) {
  open("size=257x3");
  click(cellOf("coverage", {100, 1}).centre());
  enter("grid.x.box", "0");
  for (const View* view : offeredIn(work(), {Slot::main, Slot::side, Slot::strip, Slot::lower})) {
    work().layout.bringForward(*view, false);
    work().wake();
    settle();
    pointAt(rectOf("panel." + view->name).centre());
    EXPECT_TRUE(shows("refuse")) << view->name;
  }
}

TEST_F(Panels, TabsThatDoNotFitAreInAList) {
  open("", {960, 560});
  click("more.coverage");
  click("tab.records");
  EXPECT_TRUE(has("panel.records"));
}

using Phone = SizedWindow;
INSTANTIATE_TEST_SUITE_P(Sizes, Phone, testing::Values(std::pair(390, 750)));

TEST_P(Phone, PanelsStackAndTheirTextCanBeRead) {
  open("", size());
  for (const char* language : {"en", "zh"}) {
    speak(language);
    keepPicture(std::string("phone-") + language);
    EXPECT_LT(rectOf("panel.coverage").bottom(), rectOf("width").y);
    EXPECT_GT(rectOf("panel.coverage").w, size().x * 0.85);
    EXPECT_TRUE(showsIn(cellOf("coverage", {8, 4}), "44", 9));
    EXPECT_TRUE(showsIn(rectOf("panel.controls"), "blockDim", 12));
  }
  click("tab.output");
  EXPECT_TRUE(showsIn(cellOf("output", {4, 0}), "255"));
}

TEST_P(Phone, MenusAndLessonsCanBeChosen) {
  open("guard=none", size());
  click("menu.0");
  click("submenu.2");
  EXPECT_TRUE(has("item.show-mapping") && !has("submenu.0"));
  click("submenu.2");
  click("submenu.1");
  click("item.fix");
  EXPECT_TRUE(shows("Every pixel is written exactly once"));
  press("k");
  EXPECT_GT(rectOf("lesson:first-launch").w, size().x * 0.7);
  click("lesson:round-up");
  EXPECT_TRUE(showsIn(rectOf("panel.controls"), "Division that rounds up")) << "the step starts at its top";
}

TEST_P(Phone, ViewsOfABlockTakeEveryHeight) {
  open("", size());
  for (const char* lesson : {"banks", "divergence", "shared-memory"}) {
    openLesson(work(), findLesson(lesson), 0);
    speak("en");
    for (int height = 400; height <= 800; height += 5) {
      glfwSetWindowSize(window->display.handle(), GetParam().first, height);
      settle();
      window->frame();
    }
    EXPECT_TRUE(has("plot." + work().layout.mainTab)) << lesson;
  }
}

class Projector : public SizedWindow {
 protected:
  Vec2 screenSize() const override { return size(); }

  double heightOf(const std::string& words) {
    const auto& texts = window->canvas.transcript.value();
    const auto found = std::ranges::find(texts, words, &WindowCanvas::DrawnText::words);
    return found == texts.end() ? 0 : found->box.h;
  }
};
INSTANTIATE_TEST_SUITE_P(Sizes, Projector, testing::Values(std::pair(1024, 768), std::pair(1920, 1080)));

TEST_P(Projector, CauseAndEffectShowTogetherInLargeType) {
  open("", size());
  const double usual = heightOf("round up");
  press("F11");
  EXPECT_GT(heightOf("round up"), usual * 1.25);
  EXPECT_FALSE(has("menu.0"));
  click("grid.1");
  EXPECT_TRUE(shows("int blocksX = width / block.x;") && has("grid.x"));
  EXPECT_EQ(colorOf("coverage", {8, 4}), light(Look::missed));
  EXPECT_TRUE(showsIn(cellOf("output", {8, 4}), "127"));
  for (const char* language : {"zh", "en"}) {
    speak(language);
    check("presenter");
  }
  click("section.3");
  EXPECT_TRUE(shows("int index = y * width + x;") && has("guard"));

  const double cell = cellOf("coverage", {}).w;
  press("9 0 o");
  EXPECT_FALSE(has("panel.code") || has("panel.output") || has("guard"));
  EXPECT_GT(cellOf("coverage", {}).w, cell * 1.3);
  click("menu");
  EXPECT_TRUE(has("item.open") || has("submenu.0"));
  press("Escape");
  EXPECT_FALSE(has("menu.0"));
  press("Escape");
  EXPECT_FALSE(work().layout.presenting);
}

class LargeWindow : public WindowTest, public testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Heights, LargeWindow, testing::Values(720, 1080, 2160));

TEST_P(LargeWindow, NothingClipsOrOverlaps) {
  open("", {GetParam() * 16 / 9, GetParam()});
  for (const char* language : {"en", "zh"}) {
    for (const char* launch : {"grid=2x3", "guard=none pitch=12", "coords=flat block=2x2x2",
                               "coords=stride size=1920x1080 block=16x16 grid=4x4"}) {
      work().languageOverride = language;
      work().edit(sceneFrom(launch));
      work().selection.pinned.target = Target::cell({6, 3});
      work().wake();
      settle();
      for (const auto& [main, lower] :
           {std::pair{"coverage", "code"}, {"launch", "flat-id"}, {"records", "host"}, {"coverage", "memory"}}) {
        work().layout.mainTab = main;
        work().layout.lowerTab = lower;
        window->frame();
        EXPECT_EQ(layoutFaults(), "") << language << " " << launch << " " << main << " " << lower;
      }
    }
  }
}

}  // namespace
}  // namespace gridlens::test
