#include "app/ui/state/lens_state.h"
#include "app/view/lenses/lens_colors.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

// Stands in for a GPU that starts the last block first, and whose clock can be held.
class BackwardProbe final : public Probe {
 public:
  explicit BackwardProbe(std::shared_ptr<const std::atomic<bool>> slow) : slow_(std::move(slow)) {}

  GpuFacts facts() const override { return {{.name = "a test double"}, 4}; }
  std::optional<Count> writesInBounds(const Scene& launch) override { return launch.pixels(); }
  std::vector<BlockRun> runBlocks(const Scene& launch) override {
    std::vector<BlockRun> runs;
    for (Count left = volume(launch.grid()); left > 0; --left) runs.push_back({left % 4, left * 100, left * 100 + 250});
    return runs;
  }
  double timeKernel(const Scene& launch) override { return timeCopy() + 1.0 / launch.block.x; }
  double timeCopy() override {
    if (*slow_) std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return 0.05;
  }

 private:
  std::shared_ptr<const std::atomic<bool>> slow_;
};

class Lenses : public WindowTest {
 protected:
  LensState& lenses() { return work().lenses; }
  const Palette& palette() { return paletteOf(work().settings.theme); }

  void useDouble() {
    lenses().makeProbe = [held = slow](const Scene&) { return std::make_unique<BackwardProbe>(held); };
  }
  void recordAndMeasure() {
    useDouble();
    lenses().startRecording(work());
    lenses().startMeasuring(work());
    ASSERT_TRUE(waitUntil([&] { return !lenses().recording.running() && !lenses().measuring.running(); }));
  }

  std::shared_ptr<std::atomic<bool>> slow = std::make_shared<std::atomic<bool>>(false);
};

TEST_F(Lenses, AreOffAtFirstAndWarpsColourTheMap) {
  open("size=20x6 block=8x5");
  EXPECT_FALSE(window->widgetRects.contains("panel.warps"));
  EXPECT_EQ(lenses().current.warps, nullptr);
  press("ctrl+1");
  EXPECT_TRUE(shows("12 warps: 4 uniform, 5 divergent, 3 idle."));
  EXPECT_EQ(colorOf("coverage", {17, 2}), secondColor(palette()));
  click(cellOf("coverage", {17, 4}).centre());
  EXPECT_TRUE(shows("4 lanes leave"));
  EXPECT_TRUE(shows("24 wasted"));
  click("lens.play");
  EXPECT_EQ(work().selection.playback.unit, StepUnit::warp);
  click("lens.close");
  EXPECT_FALSE(window->widgetRects.contains("panel.warps"));
  EXPECT_TRUE(window->widgetRects.contains("panel.output"));
}

TEST_F(Lenses, ALargeLaunchIsCountedInTheBackground) {
  open("size=600x799 block=16x16");
  press("ctrl+1");
  EXPECT_TRUE(waitUntil([&] { return lenses().current.warps != nullptr; }));
  settle();
  EXPECT_TRUE(shows("437 divergent"));
}

TEST_F(Lenses, RowMajorStandsBesideColumnMajor) {
  open("size=64x32 block=32x2");
  press("ctrl+2");
  EXPECT_TRUE(shows("its bytes, in sectors of 32"));
  click("lens.compare");
  settle();
  EXPECT_EQ(scene().index, Index::columnMajor);
  EXPECT_TRUE(shows("64 requests, 64 sectors"));
  EXPECT_TRUE(shows("64 requests, 2048 sectors"));
  EXPECT_EQ(layoutFaults(), "");
}

TEST_F(Lenses, OccupancyFollowsItsControls) {
  open("block=320 engine=cpu");
  press("ctrl+3");
  EXPECT_TRUE(shows("6 blocks on one SM"));
  enter("lens.registers.box", "37");
  EXPECT_TRUE(shows("4 blocks on one SM"));
  enter("lens.shared.box", "100");
  EXPECT_TRUE(shows("Limited by shared memory."));
  lenses().sm = parseMultiprocessor(LensState::kTextbookSm);
  window->frame();
  enter("lens.made-up", "threads=1000");
  EXPECT_TRUE(shows("3 blocks on one SM"));
  enter("lens.made-up", "threads=many");
  EXPECT_TRUE(shows("is not a limit"));
}

TEST_F(Lenses, AScheduleColoursTheMapAndSetsTheOrderOfPlayback) {
  open("engine=cpu");
  press("ctrl+4");
  click("lens.record");
  EXPECT_FALSE(shows("measured on")) << "the CPU engine has no schedule";
  press("ctrl+u");
  recordAndMeasure();
  settle();
  EXPECT_TRUE(shows("measured on a test double"));
  EXPECT_EQ(colorOf("coverage", {1, 1}), rampColor(palette(), 1));
  click("lens.colors.0");
  EXPECT_EQ(colorOf("coverage", {1, 1}), rampColor(palette(), 1.0 / 3));
  click("lens.play");
  EXPECT_EQ(work().selection.playback.threadAt(work().result()->trace, 0), 64);
  press("ctrl+4");
  EXPECT_EQ(work().selection.playback.threadAt(work().result()->trace, 0), 0);
}

TEST_F(Lenses, MeasuringShowsProgressAndCanBeCancelled) {
  open();
  press("ctrl+5");
  useDouble();
  *slow = true;
  lenses().startMeasuring(work());
  window->frame();
  EXPECT_TRUE(window->widgetRects.contains("lens.progress"));
  click("lens.cancel");
  EXPECT_TRUE(waitUntil([&] { return !lenses().measuring.running(); }));
  EXPECT_TRUE(lenses().failure.empty());
  EXPECT_FALSE(shows("test double"));
  *slow = false;
  recordAndMeasure();
  settle();
  EXPECT_TRUE(shows("Best 2D"));
  EXPECT_TRUE(shows("test double"));
}

TEST_F(Lenses, NothingClipsOrOverlaps) {
  open("size=76x62 block=10x10");
  recordAndMeasure();
  for (const char* language : {"en", "zh"}) {
    work().languageOverride = language;
    for (const Lens lens : allOf<Lens>()) {
      lenses().chosen = lens;
      window->frame();
      EXPECT_TRUE(lenses().current.serves(lens));
      EXPECT_EQ(layoutFaults(), "") << language << " " << nameOf(lens);
    }
  }
}

}  // namespace
}  // namespace gridlens::test
