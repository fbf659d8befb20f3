#include <cmath>

#include "app/compile/nvcc.h"
#include "app/model/cost/cost_words.h"
#include "app/model/kernel/launch.h"
#include "app/program/run.h"
#include "app/view/cost/cost_marks.h"
#include "app/view/cost/span_order.h"
#include "tests/support/complaint.h"
#include "tests/support/scratch.h"
#include "tests/view/drawn_figure.h"

namespace gridlens::test {
namespace {

const Palette& kPaper = paletteOf(Theme::light);

class CostFigures : public testing::Test {
 protected:
  void SetUp() override {
    if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  }

  void start(const std::string& file, const std::string& argument = "", std::size_t launch = 1) {
    const Executable built = buildProgram({utf8(sourceFolder() / "tests/view/programs" / file)}, "", {});
    run =
        std::make_shared<ProgramRun>(runProgram(built, {.arguments = {argument}, .keepsInputOf = launch}, {}).finish());
    const Step& step = *run->launches().at(launch - 1);
    result.emplace(launchAgain(step.input, step.scene, {}, {}).finish(), LaunchResult::Charts::onDemand);
    position = {run, launch};
  }

  Figure figureOf(std::string_view flags, const char* language = "en") const {
    FigureOptions options;
    for (const Option& flag : optionsFrom(flags)) applyFigureOption(options, flag);
    return {*result, nullptr, *Language::find(language), options, {}, position};
  }

  const LaunchCost& costOf(std::size_t launch) const { return run->launches().at(launch - 1)->cost.value(); }

  std::shared_ptr<ProgramRun> run;
  std::optional<LaunchResult> result;
  RunPosition position;
};

std::vector<Rect> boxesOf(const DrawnFigure& figure, std::string_view words) {
  std::vector<Rect> boxes;
  for (const DrawnFigure::Text& text : figure.texts) {
    if (text.words == words) boxes.push_back(text.box);
  }
  return boxes;
}

// The words at the height of these, from left to right.
std::string rowWith(const DrawnFigure& figure, std::string_view words) {
  const auto found = std::ranges::find_if(
      figure.texts, [&](const DrawnFigure::Text& text) { return trim(text.words).starts_with(words); });
  if (found == figure.texts.end()) return "";
  std::map<double, std::string> row;
  for (const DrawnFigure::Text& text : figure.texts) {
    if (std::abs(text.box.centre().y - found->box.centre().y) < 0.5) row[text.box.x] = trim(text.words);
  }
  std::string joined;
  for (const auto& [x, text] : row) joined += text + "|";
  return joined;
}

// In the lane of that name, from the first call on.
std::vector<Rect> barsIn(const DrawnFigure& figure, const std::string& lane) {
  const double middle = boxesOf(figure, lane).at(0).centre().y;
  std::vector<Rect> bars;
  for (const DrawnFigure::Mark& fill : figure.fills) {
    if (std::abs(fill.box.centre().y - middle) < 0.5 && fill.box.h < 30) bars.push_back(fill.box);
  }
  return bars;
}

// Where a launch should stand, by the numbers on the axes.
Vec2 placeOnAxes(const DrawnFigure& figure, const LaunchCost& cost, double milliseconds) {
  const double one = boxesOf(figure, "1").front().centre().x;
  const double ten = boxesOf(figure, "10").front().centre().x;
  const double low = boxesOf(figure, "1000").back().centre().y;
  const double high = boxesOf(figure, "10,000").back().centre().y;
  const double gigaflops = static_cast<double>(cost.counts.flops) / milliseconds / 1e6;
  return {one + (ten - one) * std::log10(cost.intensity().value()), low + (high - low) * std::log10(gigaflops / 1000)};
}

bool hasMarkAt(const std::vector<DrawnFigure::Mark>& marks, Vec2 at, Color color) {
  return std::ranges::any_of(marks, [&](const DrawnFigure::Mark& mark) {
    return mark.color == color && Rect::around(at, {0.2, 0.2}).contains(mark.box.centre());
  });
}

TEST_F(CostFigures, TheRooflinePutsEachLaunchAtItsNumbers) {
  start("rivals.cu", "", 2);
  const DrawnFigure figure(figureOf("view=roofline"));
  for (const std::size_t launch : {1, 2, 3}) {
    const Vec2 place = placeOnAxes(figure, costOf(launch), costOf(launch).estimateMs);
    EXPECT_TRUE(hasMarkAt(figure.fills, place, colorOf(kPaper, costOf(launch).bottleneck))) << launch;
    EXPECT_EQ(hasMarkAt(figure.outlines, place, kPaper.text), launch == 2) << "only the chosen one has a ring";
  }
  for (const char* label : {"#1 naive", "#2 tiled", "#3 add"}) EXPECT_EQ(boxesOf(figure, label).size(), 1U) << label;
  EXPECT_TRUE(figure.says("FP32 " + grouped(std::llround(costOf(1).gpu.floatGigaflops)) + " GFLOP/s"));
  EXPECT_FALSE(figure.says("FP64"));
  EXPECT_TRUE(figure.says("An estimated " + millisecondsText(costOf(2).estimateMs) + " on the H100"));

  const double rate = static_cast<double>(costOf(5).counts.dramBytes) / costOf(5).estimateMs / 1e6;
  EXPECT_EQ(rowWith(figure, "#5 gather"),
            "#5 gather|" + shortNumber(rate) + " GB/s · " + millisecondsText(costOf(5).estimateMs) + "|");
  const std::vector<Rect> trackAndBar = barsIn(figure, "#5 gather");
  EXPECT_NEAR(trackAndBar.at(1).w / trackAndBar.at(0).w, rate / costOf(5).gpu.dramGigabytesPerSecond, 1e-6);
}

TEST_F(CostFigures, AMeasuredTimeStandsBesideTheEstimate) {
  start("rivals.cu");
  LaunchCost& cost = run->timeline.at(run->launches().front() - run->timeline.data()).cost.value();
  cost.measuredMs = cost.estimateMs * 2;
  const DrawnFigure figure(figureOf("view=roofline"));
  EXPECT_TRUE(
      hasMarkAt(figure.outlines, placeOnAxes(figure, cost, cost.estimateMs * 2), colorOf(kPaper, cost.bottleneck)));
  EXPECT_EQ(boxesOf(figure, "measured").size(), 1U);
  EXPECT_EQ(figure.faults(), "");
}

TEST_F(CostFigures, EachLineHasItsShareAndItsCause) {
  start("rivals.cu", "", 2);
  const DrawnFigure figure(figureOf("view=line-costs"));
  ASSERT_GE(result->trace.kernel->cost->lines.size(), 3U);
  for (const LineShare& line : std::span(result->trace.kernel->cost->lines).first(3)) {
    const std::string share = titleOf(line.mostly).english() + "|" + std::to_string(std::lround(100 * line.share));
    EXPECT_NE(figure.words().find("|" + share + "%|"), std::string::npos) << share;
    const std::string start = share + "%|" + std::to_string(line.place.line) + "|";
    EXPECT_TRUE(std::ranges::any_of(figure.texts, [&](const DrawnFigure::Text& text) {
      return rowWith(figure, trim(text.words)).starts_with(start);
    })) << start;
  }
  EXPECT_EQ(rowWith(figure, "float sum"), "18|float sum = 0;|");
  EXPECT_FALSE(figure.says("void naive"));
  EXPECT_TRUE(DrawnFigure(figureOf("view=line-costs width=8cm")).says("right[k][tx];")) << "long lines wrap";
}

TEST_F(CostFigures, TwoLaunchesStandCountByCount) {
  start("rivals.cu", "", 2);
  const DrawnFigure products(figureOf("view=counts"));
  EXPECT_NE(products.words().find("|#1 naive|#2 tiled|"), std::string::npos);
  EXPECT_EQ(rowWith(products, "flops"), "flops|4,194,304|4,194,304|");
  // 512 warps store once, and load twice for each k or for each tile.
  EXPECT_EQ(rowWith(products, "global requests"), "global requests|131,584|8704|÷ 15.1|");
  EXPECT_EQ(rowWith(products, "barriers"), "barriers|–|8192|");
  EXPECT_EQ(rowWith(products, "atomics"), "");

  EXPECT_THROW(layOut(figureOf("view=counts blank=yes")), BadInput);

  position = {run, 4, 5};
  const DrawnFigure copies(figureOf("view=counts"));
  EXPECT_EQ(rowWith(copies, "sectors a request"), "sectors a request|4|18|× 4.5|");
  EXPECT_TRUE(copies.says("#4 gather would be"));
  EXPECT_TRUE(copies.says("Estimates for the H100."));
}

TEST_F(CostFigures, APipelineOverlapsOnlyWithPinnedMemory) {
  for (const bool isPinned : {true, false}) {
    start("streams.cu", isPinned ? "pinned" : "pageable");
    const DrawnFigure figure(figureOf("view=timeline"));
    for (const int stream : {1, 2, 3}) {
      const std::vector<Rect> own = barsIn(figure, "Stream " + std::to_string(stream));
      const std::vector<Rect> next = barsIn(figure, "Stream " + std::to_string(stream + 1));
      ASSERT_EQ(own.size(), 3U);
      EXPECT_EQ(next.at(0).x < own.back().right(), isPinned) << "the next copy in runs beside this copy back";
    }
    EXPECT_EQ(figure.says("Work overlaps for"), isPinned);
    EXPECT_EQ(figure.says("pageable"), !isPinned);
    EXPECT_TRUE(figure.says("on the H100"));
  }
}

TEST_F(CostFigures, ARaceIsTheMissingArrow) {
  for (const bool races : {false, true}) {
    start("streams.cu", races ? "racing" : "ordered");
    const DrawnFigure figure(figureOf("view=timeline"));
    const Rect copy = barsIn(figure, "Stream 1").at(0);
    const Rect kernel = barsIn(figure, "Stream 2").at(0);
    EXPECT_EQ(kernel.x < copy.right(), races);
    EXPECT_TRUE(std::ranges::any_of(figure.arrowTips,
                                    [&](Vec2 tip) { return Rect::around(kernel.corner(), {2, 2}).contains(tip); }));
    for (const Rect& bar : {copy, kernel}) EXPECT_EQ(hasMarkAt(figure.outlines, bar.centre(), kPaper.bad), races);
    EXPECT_NE(complaintOf([&] { layOut(figureOf("view=counts")); }).find("needs a second launch"), std::string::npos);
    EXPECT_FALSE(figure.says("No fault"));
    EXPECT_EQ(figure.says("nothing makes streams.cu:28 wait for streams.cu:25"), races);
  }
}

TEST_F(CostFigures, ThousandsOfSpansMergeAndAPartCanBeShown) {
  start("streams.cu", "many");
  const DrawnFigure all(figureOf("view=timeline"));
  EXPECT_LT(all.fills.size(), run->streams.spans.size());
  EXPECT_TRUE(all.says("more streams"));
  EXPECT_TRUE(all.says("Only the first 2000"));
  EXPECT_EQ(all.faults(), "");
  const DrawnFigure part(figureOf("view=timeline between=0.1,0.2"));
  EXPECT_TRUE(part.says("This part takes an estimated 100 µs"));
  EXPECT_LT(part.fills.size(), all.fills.size() / 4);
  EXPECT_THROW(layOut(figureOf("view=timeline between=9000,9001")), BadInput);
}

TEST_F(CostFigures, NoWordsOverlapAtAnyWidthInEitherLanguage) {
  start("rivals.cu", "", 2);
  for (const std::string view : {"roofline", "line-costs", "counts", "timeline"}) {
    for (const char* look : {"", " width=8cm", " width=30cm theme=dark", " width=14cm bilingual=yes"}) {
      for (const char* language : {"en", "zh"})
        EXPECT_EQ(DrawnFigure(figureOf("view=" + view + look, language)).faults(), "") << view << look << language;
    }
  }
}

TEST(CostViews, SayWhyTheyHaveNothingToShow) {
  for (const auto& [flags, why] : {std::pair{"view=roofline", "a kernel from a file"},
                                   {"view=line-costs", "a kernel from a file"},
                                   {"view=timeline", "needs a whole program"},
                                   {"view=timeline between=2,1", "a later end"}}) {
    EXPECT_NE(complaintOf([&] { const DrawnFigure figure(flags); }).find(why), std::string::npos) << flags;
  }
}

TEST(CostViews, TheRooflineLeavesOutARivalOnAnotherGpu) {
  const auto on = [](const std::string& gpu) {
    return Engines().launch(sceneFrom("engine=cpu kernel=examples:/matrix-product.cu gpu=" + gpu));
  };
  const LaunchResult chosen(on("h100"));
  const LaunchResult rival(on("t4"));
  const DrawnFigure figure(Figure{chosen, &rival, Language::english(), {.views = {"roofline"}}});
  EXPECT_EQ(boxesOf(figure, "product · H100").size(), 1U) << figure.words();
  EXPECT_FALSE(figure.says("product · T4"));
  EXPECT_TRUE(figure.says("roofs,")) << figure.words();
}

TEST(CostViews, LineCostsTranslateTheCommentsOfALesson) {
  const DrawnFigure figure("kernel=examples:/lessons/kernels/tiled.cu view=line-costs lang=zh");
  EXPECT_TRUE(figure.says("// 图块已装满")) << figure.words();
  EXPECT_FALSE(figure.says("the tiles"));
}

TEST(MissingArrows, SkipRepeatsThatSomethingOrders) {
  const FileLine first{"a.cu", 1}, second{"a.cu", 2};
  const auto work = [](std::size_t lane, const FileLine& place, std::vector<std::size_t> after = {}) {
    return TimeSpan{.kind = TimeSpan::Kind::launch, .lane = lane, .place = place, .after = std::move(after)};
  };
  ProgramRun run;
  run.findings.push_back({.code = FindingCode::streamRace, .places = {second, first}});
  // By way of a third stream, by a wait of the host, and by nothing.
  run.streams.spans = {work(2, first), work(4, {}, {0}), work(3, second, {1}), work(2, first),
                       {.after = {3}}, work(3, second),  work(2, first),       work(3, second)};
  const std::vector<MissingArrow> arrows = missingArrows(run);
  ASSERT_EQ(arrows.size(), 1U);
  EXPECT_EQ(arrows[0].from, 6U);
  EXPECT_EQ(arrows[0].to, 7U);
}

}  // namespace
}  // namespace gridlens::test
