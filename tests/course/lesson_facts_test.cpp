// What the lessons on kernels state in their texts and in their authors' answers, beside what the engine gives.

#include <gtest/gtest.h>

#include <regex>

#include "app/course/checker.h"
#include "app/course/lesson_file.h"
#include "app/course/quantities.h"
#include "app/model/block/inspector.h"
#include "app/model/block/replayed_block.h"
#include "app/model/cost/launch_cost.h"
#include "app/model/kernel/launch.h"
#include "app/view/cost/span_order.h"
#include "tests/course/launched.h"

namespace gridlens::test {
namespace {

// Steps count from 1, as on screen.
Scene sceneOfStep(const char* id, std::size_t step, const std::vector<Option>& changes = {}) {
  return applyOptions(findLesson(id).steps.at(step - 1).scene, changes);
}

Count figure(const char* quantity, const Scene& scene, Place about = IndexPlace{0}) {
  const Launched launched(scene);
  return valuesAskedFor({{&quantityNamed(quantity)}, about}, launched.trace, launched.analysis).front();
}

std::string authorsAnswer(const char* id, std::size_t step) {
  return std::get<AnswerTask>(findLesson(id).steps.at(step - 1).task).accepted.front();
}

// In the first array of block 0, at the end of a phase.
std::string sharedValue(const Scene& scene, Count element, int phase) {
  const Trace trace = launchOnCpu(scene);
  const auto block = BlockInspector(trace).block(0);
  const BlockArray& array = block->arrays.front();
  return valueText(array.type, block->sharedValue(array, element, phase));
}

StoredRun runOfStep(const char* id, std::size_t step) {
  return storedRun(findLesson(id).steps.at(step - 1).program, sceneOfStep(id, step).kernel().compile);
}

LaunchCost costOf(const Scene& scene) { return *launchOnCpu(scene).kernel->cost; }

bool finds(FindingCode code, const Scene& scene) {
  return std::ranges::count(Launched(scene).analysis.findings, code, &Finding::code) > 0;
}

TEST(LessonFacts, StridedLoads) {
  EXPECT_EQ(figure("load-sectors", sceneOfStep("strided-loads", 1)), 4);
  EXPECT_EQ(figure("load-requests", sceneOfStep("strided-loads", 1)), 1);
  EXPECT_EQ(figure("load-sectors", sceneOfStep("strided-loads", 4, {{"arg", "stride=7"}})), 28);
  EXPECT_EQ(figure("load-sectors", sceneOfStep("strided-loads", 4, {{"arg", "stride=8"}})), 32);
  EXPECT_TRUE(Launched(sceneOfStep("strided-loads", 4, {{"arg", "stride=10,offset=8"}})).analysis.clean());
  for (const char* pad : {"pad=2", "pad=10"})
    EXPECT_EQ(figure("load-sectors", sceneOfStep("strided-loads", 5, {{"arg", pad}, {"define-macro", "PLACE=2"}})),
              120);
}

TEST(LessonFacts, Races) {
  EXPECT_EQ(figure("races", sceneOfStep("shared-memory", 3)), 1);
  EXPECT_EQ(figure("output", sceneOfStep("races", 1)), 2);
  EXPECT_EQ(figure("output", sceneOfStep("races", 1, {{"define-macro", "ADD=2"}})), 32);
  EXPECT_EQ(figure("races", sceneOfStep("races", 3)), 1);
  EXPECT_EQ(figure("global-atomics", sceneOfStep("races", 4, {{"define-macro", "none"}})), 8);
}

TEST(LessonFacts, EitherBarrierOfTheTiledProductIsNeeded) {
  EXPECT_EQ(figure("wrong-values", sceneOfStep("tiling", 2)), 0);
  for (const std::size_t step : {3, 4}) {
    EXPECT_EQ(figure("races", sceneOfStep("tiling", step)), 2);
    EXPECT_GT(figure("wrong-values", sceneOfStep("tiling", step)), 0);
  }
  const auto raceOf = [](std::size_t step) {
    return Launched(sceneOfStep("tiling", step)).analysis.findings.at(0).where.english();
  };
  EXPECT_TRUE(std::regex_search(raceOf(3), std::regex(R"(thread \(0, 0\).* writes .*thread \(1, 0\).* reads)")));
  EXPECT_TRUE(
      std::regex_search(raceOf(4), std::regex(R"(a\[4\]\[0\].*thread \(7, 4\).* reads .*thread \(0, 4\).* writes)")));
}

TEST(LessonFacts, Reduction) {
  const Trace interleaved = launchOnCpu(sceneOfStep("reduction", 1));
  EXPECT_EQ(std::to_string(BlockInspector(interleaved).block(0)->phases() - 1), authorsAnswer("reduction", 1));
  EXPECT_EQ(sharedValue(sceneOfStep("reduction", 2), 2, 1), authorsAnswer("reduction", 2));
  EXPECT_TRUE(Launched(sceneOfStep("reduction", 3)).analysis.findings.empty());
  EXPECT_EQ(figure("divergent-branches", sceneOfStep("reduction", 4, {{"define-macro", "none"}})), 24);
  EXPECT_EQ(figure("divergent-branches", sceneOfStep("reduction", 4, {{"define-macro", "none,LOOP=2,WHO=2"}})), 6);
}

TEST(LessonFacts, Banks) {
  EXPECT_EQ(figure("bank-passes", sceneOfStep("banks", 1)), 1);
  EXPECT_EQ(figure("shared-passes", sceneOfStep("banks", 2)), 4);
  EXPECT_EQ(figure("bank-passes", sceneOfStep("banks", 5)), 1);
  EXPECT_EQ(figure("sectors", sceneOfStep("banks", 5)), 64 * 64);
  EXPECT_EQ(figure("bank-passes", sceneOfStep("banks", 3, {{"define-macro", "TILE=2"}})), 32);
  EXPECT_EQ(figure("bank-passes", sceneOfStep("banks", 3, {{"define-macro", "TILE=3"}})), 2);
}

TEST(LessonFacts, HostMistakes) {
  const auto runOf = [](std::size_t step) { return runOfStep("host-mistakes", step); };
  EXPECT_EQ(runOf(2).printed, "2 4 0 0 0 0 0 0 ");
  EXPECT_EQ(authorsAnswer("host-mistakes", 2), "2");
  EXPECT_EQ(runOf(3).printed, "0 0 0 0 0 0 0 0 ");
  EXPECT_EQ(runOf(3).findings.at(0).code, FindingCode::invalidPointer);
  EXPECT_EQ(runOf(4).printed, "2 4 6 8 10 12 14 16 ");
  EXPECT_EQ(runOf(4).findings.at(0).code, FindingCode::missingSync);
}

TEST(LessonFacts, Convolution) {
  EXPECT_EQ(figure("output", sceneOfStep("convolution", 4), Point{3, 2}), 160);
  EXPECT_FALSE(finds(FindingCode::outOfBounds, sceneOfStep("convolution", 5)));
  // The shifted mask hides the missing half of the guard.
  EXPECT_FALSE(finds(FindingCode::outOfBounds, sceneOfStep("convolution", 6)));
  EXPECT_TRUE(finds(FindingCode::outOfBounds, sceneOfStep("convolution", 6, {{"define-macro", "CENTRE=1"}})));
}

TEST(LessonFacts, Stencil) {
  EXPECT_EQ(figure("output", sceneOfStep("stencil", 1), Point{1, 2}), 20);
  EXPECT_EQ(figure("loads", sceneOfStep("stencil", 1), Point{2, 2}), 4);
  EXPECT_EQ(figure("races", sceneOfStep("stencil", 2)), 1);
  const Count missedByOneBlock = figure("missed", sceneOfStep("stencil", 3, {{"grid", "1x1"}}));
  EXPECT_EQ(std::to_string(12 * 12 - missedByOneBlock), authorsAnswer("stencil", 3));
  const Scene tiled = sceneOfStep("stencil", 3);
  const Scene simple = applyOptions(
      tiled, std::vector<Option>{
                 {"kernel", "examples:/lessons/kernels/heat.cu"}, {"block", "6x6"}, {"grid", "2x2"}, {"arg", "n=12"}});
  for (const Point cell : {Point{0, 0}, Point{5, 6}, Point{6, 5}, Point{11, 11}})
    EXPECT_EQ(figure("output", tiled, cell), figure("output", simple, cell));
  EXPECT_TRUE(finds(FindingCode::uninitialized, sceneOfStep("stencil", 5, {{"define-macro", "STEP=1"}})));
}

TEST(LessonFacts, Histogram) {
  const auto breaksOn = [](const std::string& value) {
    return finds(FindingCode::outOfBounds,
                 sceneOfStep("histogram", 2, {{"size", "1x1"}, {"block", "1"}, {"pixels", value}}));
  };
  EXPECT_TRUE(breaksOn(authorsAnswer("histogram", 2)));
  EXPECT_FALSE(breaksOn("254"));
  const LaunchCost queue = costOf(sceneOfStep("histogram", 3));
  EXPECT_EQ(queue.bottleneck, Bottleneck::atomics);
  EXPECT_EQ(queue.lines.front().place.line, 4);
  EXPECT_EQ(figure("microseconds", sceneOfStep("histogram", 3)), 32);
  EXPECT_EQ(
      figure("microseconds", sceneOfStep("histogram", 4, {{"size", "262144x1"}, {"block", "256"}, {"grid", "1024"}})),
      3);
  EXPECT_TRUE(Launched(sceneOfStep("histogram", 6, {{"block", "8"}, {"grid", "1"}})).analysis.findings.empty());
}

TEST(LessonFacts, Scan) {
  const Scene scan = sceneOfStep("scan", 2);
  EXPECT_EQ(sharedValue(scan, 3, 2), "5");
  EXPECT_EQ(sharedValue(scan, 5, 2), "14");
  EXPECT_EQ(sharedValue(scan, 5, 4), authorsAnswer("scan", 2));
  // No input is 0, so each addition changes its cell.
  int additions = 0;
  for (const int phase : {2, 4, 6}) {
    for (Count cell = 0; cell < 8; ++cell)
      additions += sharedValue(scan, cell, phase) != sharedValue(scan, cell, phase - 2) ? 1 : 0;
  }
  EXPECT_EQ(std::to_string(additions), authorsAnswer("scan", 3));
  EXPECT_EQ(figure("races", sceneOfStep("scan", 4)), 1);
}

TEST(LessonFacts, Streams) {
  const auto overlaps = [](const StoredRun& run) { return overlapShare(run.timeline.spans, {0, 1e6}) > 0; };
  const StoredRun serial = runOfStep("streams", 1);
  const StoredRun piped = runOfStep("streams", 2);
  const StoredRun pageable = runOfStep("streams", 3);
  EXPECT_EQ(serial.microseconds(), 262);
  EXPECT_EQ(piped.microseconds(), 139);
  EXPECT_EQ(std::to_string(12 * piped.microseconds() / serial.microseconds()), authorsAnswer("streams", 2));
  EXPECT_EQ((pageable.microseconds() + 50) / 100, 12);
  EXPECT_TRUE(overlaps(piped) && !overlaps(serial) && !overlaps(pageable));
  for (const std::size_t step : {1, 2, 3, 5}) {
    EXPECT_TRUE(runOfStep("streams", step).findings.empty()) << step;
    EXPECT_TRUE(runOfStep("streams", step).wrongLines.empty()) << step;
  }
  const StoredRun raced = runOfStep("streams", 4);
  EXPECT_EQ(raced.findings.at(0).code, FindingCode::streamRace);
  const std::vector<TimeSpan>& spans = raced.timeline.spans;
  EXPECT_LT(spans.at(5).start, spans.at(4).end) << "the second chunk goes back too early";
}

TEST(LessonFacts, Roofline) {
  const LaunchCost saxpy = costOf(sceneOfStep("roofline", 2));
  const LaunchCost onH200 = costOf(sceneOfStep("roofline", 2, {{"gpu", "h200"}}));
  EXPECT_EQ(saxpy.bottleneck, Bottleneck::dram);
  EXPECT_LT(static_cast<double>(saxpy.counts.flops) / saxpy.estimateMs / 1e6, saxpy.gpu.floatGigaflops / 100);
  EXPECT_LT(onH200.estimateMs, saxpy.estimateMs * 0.9);
  EXPECT_NEAR(onH200.gpu.floatGigaflops, saxpy.gpu.floatGigaflops, 1000);
  EXPECT_NEAR(saxpy.gpu.floatGigaflops, 63000, 500);
  EXPECT_EQ(std::to_string(std::lround(saxpy.gpu.floatGigaflops / saxpy.gpu.dramGigabytesPerSecond)),
            authorsAnswer("roofline", 4));
  EXPECT_NEAR(saxpy.gpu.dramGigabytesPerSecond, 3000, 50);

  const auto microseconds = [](std::size_t step, const Option& change) {
    return costOf(sceneOfStep("roofline", step, {change})).estimateMs * 1000;
  };
  EXPECT_NEAR(microseconds(3, {"arg", "rounds=1"}), 4.4, 0.05);
  EXPECT_NEAR(microseconds(3, {"arg", "rounds=16"}), 4.6, 0.05);
  EXPECT_EQ(figure("intensity", sceneOfStep("roofline", 4)), 64);
  EXPECT_NEAR(microseconds(4, {"arg", "rounds=512"}) / microseconds(4, {"arg", "rounds=256"}), 1.9, 0.1);
  EXPECT_NEAR(microseconds(5, {"define-macro", "NUMBERS=1"}) / microseconds(5, {"arg", "rounds=16"}), 1, 0.05);
}

}  // namespace
}  // namespace gridlens::test
