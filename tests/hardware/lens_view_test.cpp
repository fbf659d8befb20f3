#include <gtest/gtest.h>

#include "app/view/lenses/charts.h"
#include "app/view/lenses/lens_colors.h"
#include "app/view/lenses/lens_page.h"
#include "app/view/lenses/lens_plots.h"
#include "tests/hardware/scenes.h"

namespace gridlens {
namespace {

// Keeps the words, and the first field of cells.
class NotingCanvas final : public Canvas {
 public:
  void fill(Rect /*rect*/, Color /*color*/, double /*radius*/) override {}
  void stroke(Rect /*rect*/, Color /*color*/, double /*width*/, double /*radius*/) override {}
  void line(Vec2 /*from*/, Vec2 /*to*/, Color /*color*/, double /*width*/) override {}
  void polygon(std::span<const Vec2> /*corners*/, Color /*color*/) override {}
  void text(Vec2 /*at*/, std::string_view text, const TextStyle& /*style*/) override {
    words += std::string(text) + " ";
  }
  double widthOf(std::string_view text, const TextStyle& style) override {
    return static_cast<double>(text.size()) * style.size / 2;
  }
  void cells(const CellField& field) override {
    if (!field_.empty()) return;
    columns = field.columns;
    field_.resize(field.columns * field.rows);
    field.fill(field_);
  }
  void pushClip(Rect /*rect*/) override {}
  void popClip() override {}
  double finestCell(double /*visibleCells*/) const override { return 1; }

  Cell at(Count x, Count y) const { return field_.at(y * columns + x); }

  std::string words;
  Count columns = 0;

 private:
  std::vector<Cell> field_;
};

struct Shown {
  explicit Shown(const Scene& scene) : result(onCpu(scene)) {
    data.warps = std::make_shared<WarpAnalysis>(analyseWarps(result.trace));
    data.showWarpOf(result.trace, 0);
  }

  NotingCanvas map(const Plot& plot) const {
    NotingCanvas canvas;
    plot.draw(canvas, context, Camera().project(plot.framing(context, {0, 0, 800, 600})));
    return canvas;
  }

  NotingCanvas page(Lens lens) const {
    NotingCanvas canvas;
    drawLensChart(canvas, context, lens, data, drawLensWords(canvas, context, lens, data, {0, 0, 500, 600}));
    return canvas;
  }

  LaunchResult result;
  const Palette& palette = paletteOf(Theme::light);
  DrawContext context{result, palette, Language::english(), 15};
  LensData data;
};

// The last block starts first.
std::shared_ptr<const Schedule> backwardSchedule(const Scene& scene) {
  std::vector<BlockRun> runs;
  for (Count left = volume(scene.grid()); left > 0; --left) runs.push_back({left % 2, left * 10, left * 10 + 15});
  return std::make_shared<Schedule>(makeSchedule({"some GPU", true}, scene, 2, runs));
}

TEST(WarpMap, ColoursEachWarpByItsKindAndDrawsLinesBetweenWarps) {
  const Shown shown(sceneOf(20, 6, {16, 4}));
  const NotingCanvas map = shown.map(WarpMap(shown.data));
  EXPECT_EQ(map.at(3, 0).fill(), cellOf(shown.palette, WarpKind::uniform).fill());
  EXPECT_EQ(map.at(17, 0).fill(), cellOf(shown.palette, WarpKind::divergent).fill());
  EXPECT_EQ(map.at(25, 0).fill(), map.at(17, 0).fill());
  EXPECT_EQ(map.at(25, 0).hatch(), hatchOf(Look::idle));
  EXPECT_EQ(map.at(3, 7).fill(), cellOf(shown.palette, WarpKind::idle).fill());
  EXPECT_FALSE(map.at(3, 1).bits & Cell::kAccentTop);
  EXPECT_TRUE(map.at(3, 2).bits & Cell::kAccentTop);
}

TEST(WarpMap, HidesNoFaultAndLosesNoDivergentEdge) {
  const Shown faulty(sceneOf(9, 5, {4, 2}, Index::blockWidth));
  EXPECT_EQ(faulty.map(WarpMap(faulty.data)).at(0, 4).fill(), faulty.palette.of(Look::missed));

  const Shown large(sceneOf(1607, 64, {32, 8}));
  const NotingCanvas map = large.map(WarpMap(large.data));
  ASSERT_LT(map.columns, 800);
  EXPECT_EQ(map.at(map.columns - 3, 0).fill(), cellOf(large.palette, WarpKind::divergent).fill());
}

TEST(ScheduleMap, ColoursAndPlaysBlocksByWhenTheyStarted) {
  Shown shown(sceneOf(8, 4, {4, 2}));
  shown.data.schedule = backwardSchedule(shown.result.scene());
  const ScheduleMap plot(shown.data);
  EXPECT_EQ(shown.map(plot).at(0, 0).fill(), rampColor(shown.palette, 1));
  shown.context.playback = {.threadsRun = 8, .shuffled = true, .recorded = shown.data.schedule};
  EXPECT_EQ(shown.context.playback.threadAt(shown.result.trace, 0), 24);
  EXPECT_EQ(shown.map(plot).at(7, 3).fill(), rampColor(shown.palette, 0));
  EXPECT_EQ(shown.map(plot).at(0, 0).fill(), shown.palette.of(Look::notRun));
}

TEST(Timeline, PaintsManyBlocksAsOneField) {
  Shown shown(sceneOf(100, 100, {1, 1}));
  shown.data.schedule = backwardSchedule(shown.result.scene());
  const NotingCanvas page = shown.page(Lens::schedule);
  EXPECT_NEAR(page.at(page.columns - 1, 0).r, rampColor(shown.palette, 1).r, 2);
  EXPECT_NEAR(page.at(0, 0).r, rampColor(shown.palette, 0).r, 2);
}

TEST(LensPage, SaysWhereItsNumbersComeFromAndHidesThemOnRequest) {
  Shown shown({});
  shown.data.schedule = backwardSchedule(sceneOf(8, 4, {4, 2}));
  shown.data.measurement = std::make_shared<Measurement>(Measurement{{"some GPU"}});
  for (const Lens lens : {Lens::warps, Lens::sectors, Lens::occupancy}) {
    EXPECT_NE(shown.page(lens).words.find("From a model"), std::string::npos);
  }
  EXPECT_NE(shown.page(Lens::schedule).words.find("recorded earlier on some GPU"), std::string::npos);
  EXPECT_NE(shown.page(Lens::schedule).words.find("another launch: 8x4"), std::string::npos);
  EXPECT_NE(shown.page(Lens::measure).words.find("measured on some GPU"), std::string::npos);
  shown.context.concealed = true;
  for (const Lens lens : allOf<Lens>()) EXPECT_EQ(shown.page(lens).words, "The answer is hidden. ");
}

TEST(LensPage, CopesWithARefusedLaunch) {
  const Shown shown(sceneOf(9, 5, {64, 64}));
  EXPECT_NE(shown.page(Lens::warps).words.find("0 warps"), std::string::npos);
  EXPECT_NE(shown.page(Lens::sectors).words.find("No warp stores"), std::string::npos);
  EXPECT_NE(shown.page(Lens::occupancy).words.find("would fail"), std::string::npos);
  EXPECT_EQ(shown.map(WarpMap(shown.data)).at(0, 0).fill(), shown.palette.of(Look::missed));
}

}  // namespace
}  // namespace gridlens
