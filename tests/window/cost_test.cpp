#include "app/io/kernel_options.h"
#include "app/model/cost/gpu_file.h"
#include "app/ui/export/export_request.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/state/program_state.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class CostTab : public WindowWithNvccTest {
 protected:
  void runFile(const std::string& name, const std::string& argument = "", Vec2 size = {1280, 720}) {
    open("", size);
    const Path file = sourceFolder() / "tests/view/programs" / name;
    startProgram(work(), {file, {utf8(file)}, {argument}});
    awaitRun();
    click("tab.roofline");
  }

  void awaitRun() {
    ASSERT_TRUE(waitUntil([&] { return !programIsRunning(work()) && !work().document.launchIsPending(); }));
    settle();
  }

  void clickWords(std::string_view words) {
    const auto texts = window->canvas.transcript.value();
    const auto found = std::ranges::find(texts, words, &WindowCanvas::DrawnText::words);
    ASSERT_NE(found, texts.end()) << words;
    click(found->box.centre());
  }

  std::size_t chosenLaunch() { return work().document.program->launch.value().launch.value(); }
  Vec2 screenSize() const override { return {1920, 1080}; }
};

TEST_F(CostTab, ComesOnlyWithAnEstimateAndComparesWithThePinnedScene) {
  open();
  EXPECT_FALSE(has("tab.roofline"));
  work().edit(exampleScene("matrix-product"));
  window->frame();
  settle();
  click("tab.roofline");
  EXPECT_TRUE(shows("on the H100"));
  EXPECT_FALSE(shows("Timeline") || shows("Side by side"));
  click("compare");
  enter("block.x.box", "2");
  click("cost.view.2");
  EXPECT_TRUE(shows("block 2x"));
  EXPECT_TRUE(shows("global requests"));
  EXPECT_EQ(layoutFaults(), "");
  keepPicture("cost-pinned");
  ExportRequest request(work());
  EXPECT_NE(request.commandLine(work()).find("--view counts --against pinned.toml"), std::string::npos);

  const std::string last = gpuNames().back();
  click("cost.gpu");
  keepPicture("cost-gpus");
  EXPECT_LE(rectOf("cost.gpu.0").right(), 1280);
  click("cost.gpu." + std::to_string(gpuNames().size() - 1));
  keepPicture("cost-two-gpus");
  EXPECT_TRUE(shows(loadGpu(last)->title));
  EXPECT_EQ(scene().gpu, last);
  press("h");
  EXPECT_FALSE(has("cost.gpu"));
}

TEST_F(CostTab, AClickChoosesALaunchAndAnotherGpuRunsTheProgramAgain) {
  runFile("rivals.cu");
  clickWords("#3 add");
  EXPECT_EQ(chosenLaunch(), 3U);
  click("cost.view.2");
  clickWords("#2 tiled");
  EXPECT_EQ(chosenLaunch(), 2U);
  click("cost.view.0");
  const Rect plot = rectOf("plot.roofline");
  const Vec2 lastBar{plot.centre().x, plot.bottom() - 8};
  pointAt(lastBar);
  EXPECT_TRUE(waitUntil([&] { return shows("#5 gather: It"); }));
  keepPicture("cost-hover");
  click(lastBar);
  EXPECT_EQ(chosenLaunch(), 5U);
  click("cost.view.3");
  EXPECT_TRUE(shows("#4 gather would be"));
  click("cost.rival");
  click("cost.rival.0");
  EXPECT_TRUE(shows("beside #1 naive"));
  enter("block.x.box", "32");
  EXPECT_TRUE(shows("gather · what if"));

  click("cost.gpu");
  click("cost.gpu." + std::to_string(gpuNames().size() - 1));
  awaitRun();
  EXPECT_EQ(work().document.program->run->streams.gpuTitle, loadGpu(gpuNames().back())->title);
  EXPECT_TRUE(has("plot.counts"));
}

TEST_F(CostTab, TheTimelineZoomsMovesAndExportsItsPart) {
  runFile("streams.cu", "pinned");
  click("cost.view.2");
  EXPECT_TRUE(shows("Work overlaps for"));
  keepPicture("cost-pipeline");
  const Vec2 middle = rectOf("plot.timeline").centre();
  pointAt(middle);
  xdotool({"click", "4"});
  ASSERT_TRUE(waitUntil([&] { return shows("This part takes"); }));
  const TimeRange zoomed = work().layout.times.value();
  drag(middle, middle - Vec2(40, 0));
  EXPECT_GT(work().layout.times.value().from, zoomed.from);
  EXPECT_NEAR(work().layout.times.value().length(), zoomed.length(), 1e-6);
  EXPECT_NEAR(ExportRequest(work()).figure(work()).options.times.value().from, work().layout.times.value().from, 1e-6);
  press("f");
  EXPECT_FALSE(work().layout.times);
}

TEST_F(CostTab, ShowMeOpensTheTimelineAtARace) {
  runFile("streams.cu", "racing");
  click("first-fault");
  EXPECT_TRUE(shows("nothing makes streams.cu:28 wait for streams.cu:25"));
  keepPicture("cost-race");
  press("ctrl+e");
  EXPECT_TRUE(shows("Timeline (1)"));
  keepPicture("cost-export");
}

TEST_F(CostTab, FitsADeskAProjectorAndAPhone) {
  for (const std::string screen : {"desk", "projector", "phone"}) {
    runFile("rivals.cu", "", screen == "phone" ? Vec2(420, 860) : Vec2(1280, 720));
    // A phone's controls scroll, and would count as clipped.
    if (screen != "desk") press(screen == "projector" ? "p" : "m");
    for (const std::string look : {"en", "zh"}) {
      for (const int view : {0, 1, 2, 3}) {
        click("cost.view." + std::to_string(view));
        keepPicture("cost-" + screen + "-" + look + "-" + std::to_string(view));
        EXPECT_EQ(layoutFaults(), "") << screen << look << view;
      }
      press("l t");
    }
    close();
  }
}

}  // namespace
}  // namespace gridlens::test
