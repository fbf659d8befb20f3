// Keys, boxes and sliders, as a student's hands use them.

#include "app/model/input.h"
#include "app/ui/shell/commands.h"
#include "app/ui/toolkit/slider.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

using Hands = WindowTest;

TEST_F(Hands, TabGoesFromBoxToBox) {
  open();
  click("block.x.box");
  type("16");
  press("Tab");
  type("16");
  press("Return");
  EXPECT_EQ(scene().block, (Dim3{16, 16, 1}));
  click("height.box");
  type("30");
  press("shift+Tab");
  type("40");
  press("Return");
  EXPECT_EQ(sizeText(scene().shape()), "40x30");
}

TEST_F(Hands, DigitsReachTheAnswerBoxWhereverTheLastClickWas) {
  open({.link = "#lesson=one-dimension&step=1"});
  const auto typed = [&] { return work().course.lesson->attempt.typed.front(); };
  click("next-step");
  type("12");
  EXPECT_EQ(typed(), "12");
  click(rectOf("banner").corner() + Vec2(20, 10));
  const std::string tab = work().layout.mainTab;
  type("2145");
  EXPECT_EQ(typed(), "2145");
  EXPECT_EQ(work().layout.mainTab, tab);
}

TEST_F(Hands, AClickerRevealsAndStepsInPresenterMode) {
  open("grid=2x3");
  const auto steps = [&] { return work().selection.playback.stepsDone(work().result()->trace); };
  press("h p Next");
  EXPECT_FALSE(work().layout.concealed);
  press("Next Next Next Prior");
  EXPECT_EQ(steps(), 2);
  work().selection.stepsPerSecond = 200;
  press("space");
  EXPECT_TRUE(waitUntil([&] { return !work().selection.playing; }));
  EXPECT_EQ(steps(), 6);
}

TEST_F(Hands, AValueForEveryPixelReplacesTheImage) {
  for (const bool selects : {false, true}) {
    open("size=5x3");
    if (selects) click(cellOf("input", {2, 1}).centre());
    press("F2");
    type("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15");
    press("Return");
    EXPECT_EQ(inputImage(scene()).pixels,
              (std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}));
  }
}

TEST_F(Hands, EachSmallSizeHasFivePixelsOfItsSlider) {
  open();
  const double track = rectOf("width.track").w;
  const SliderRange range;
  for (Count size = 1; size < 9; ++size) EXPECT_GE((range.shareOf(size + 1) - range.shareOf(size)) * track, 5) << size;
  for (Count size = range.least; size <= range.most; ++size) ASSERT_EQ(range.valueAt(range.shareOf(size)), size);
}

TEST_F(Hands, TheCodeStopsScrollingAtItsLastLine) {
  open({.link = "#example=matrix-product"});
  const SourceFile& source = work().result()->trace.kernel->source();
  const Rect panel = rectOf("panel.code");
  pointAt(panel.centre());
  xdotool({"click", "--repeat", "40", "--delay", "1", "5"});
  const auto isLastLine = [&](const WindowCanvas::DrawnText& text) {
    return panel.contains(text.box.centre()) && trim(text.words) == std::to_string(source.lines().size());
  };
  const auto last = std::ranges::find_if(*window->canvas.transcript, isLastLine);
  ASSERT_NE(last, window->canvas.transcript->end());
  EXPECT_GT(last->box.bottom(), panel.bottom() - 3 * last->box.h);
}

TEST_F(Hands, TheHelpShowsEveryKeyWhole) {
  const auto faultsOfHelp = [&] {
    auto& texts = *window->canvas.transcript;
    const std::string title = "Keys and colours"_t.in(work().language());
    texts.erase(texts.begin(), std::ranges::find(texts, title, &WindowCanvas::DrawnText::words));
    return layoutFaults();
  };
  for (const Vec2 size : {Vec2(960, 560), Vec2(1280, 590), Vec2(1600, 900)}) {
    for (const char* language : {"en", "zh"}) {
      open({Scene(), language}, size);
      press("F1");
      EXPECT_EQ(faultsOfHelp(), "") << size.x << language;
      for (const WindowCommand& entry : commands()) EXPECT_TRUE(shows(entry.keyName())) << entry.id;
      if (window->widgetRects.contains("help.page.1")) click("help.page.1");
      EXPECT_TRUE(shows("Missed: no thread wrote the pixel."_t.in(work().language())));
      EXPECT_EQ(faultsOfHelp(), "") << size.x << language;
    }
  }
}

}  // namespace
}  // namespace gridlens::test
