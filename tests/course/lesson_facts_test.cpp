// What the lessons on kernels state in their texts and in their authors' answers, beside what the engine gives.

#include <gtest/gtest.h>

#include <regex>

#include "app/course/checker.h"
#include "app/course/lesson_file.h"
#include "app/course/quantities.h"
#include "app/model/block/inspector.h"
#include "app/model/block/replayed_block.h"
#include "tests/course/launched.h"

namespace gridlens::test {
namespace {

// Steps count from 1, as on screen.
Scene sceneOfStep(const char* id, std::size_t step, const std::vector<Option>& changes = {}) {
  return applyOptions(findLesson(id).steps.at(step - 1).scene, changes);
}

Count figure(const char* quantity, const Scene& scene) {
  const Launched launched(scene);
  return valuesAskedFor({{&quantityNamed(quantity)}, IndexPlace{0}}, launched.trace, launched.analysis).front();
}

std::string authorsAnswer(const char* id, std::size_t step) {
  return std::get<AnswerTask>(findLesson(id).steps.at(step - 1).task).accepted.front();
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
  const Trace mended = launchOnCpu(sceneOfStep("races", 4, {{"define-macro", "none"}}));
  Count atomics = 0;
  for (Count thread = 0; thread < mended.threads; ++thread)
    atomics += std::ranges::count(mended.accessesOf(thread), ptx::AccessKind::atomic, &ptx::Access::kind);
  EXPECT_EQ(atomics, 8);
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
  const Trace sequential = launchOnCpu(sceneOfStep("reduction", 2));
  const auto block = BlockInspector(sequential).block(0);
  const BlockArray& part = block->arrays.front();
  EXPECT_EQ(valueText(part.type, block->sharedValue(part, 2, 1)), authorsAnswer("reduction", 2));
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
  const auto runOf = [](std::size_t number) {
    const LessonStep step = findLesson("host-mistakes").steps.at(number - 1);
    return storedRun(step.program, step.scene.kernel().compile);
  };
  EXPECT_EQ(runOf(2).printed, "2 4 0 0 0 0 0 0 ");
  EXPECT_EQ(authorsAnswer("host-mistakes", 2), "2");
  EXPECT_EQ(runOf(3).printed, "0 0 0 0 0 0 0 0 ");
  EXPECT_EQ(runOf(3).findings.at(0).code, FindingCode::invalidPointer);
  EXPECT_EQ(runOf(4).printed, "2 4 6 8 10 12 14 16 ");
  EXPECT_EQ(runOf(4).findings.at(0).code, FindingCode::missingSync);
}

}  // namespace
}  // namespace gridlens::test
