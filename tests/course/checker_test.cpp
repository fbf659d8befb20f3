#include "app/course/checker.h"

#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "app/course/quantities.h"
#include "tests/course/launched.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

Feedback predict(const char* name, const std::string& typed, const Scene& scene = {}) {
  const Launched launched(scene);
  return checkPrediction({{&quantityNamed(name)}, Point{5, 4}}, {typed}, launched.trace, launched.analysis);
}

Feedback click(const ClickTask& task, Point at, const Scene& scene = {}) {
  const Trace trace = launchOnCpu(scene);
  return checkClick(task, findCell(trace, at).value(), trace);
}

TEST(Make, TheCoalescingLessonTakesEveryLaunchThatMeetsItsQuestion) {
  const LessonStep step = findLesson("coalescing").steps.at(2);
  const auto accepts = [&](const char* block, const char* index) {
    const Launched launched(sceneWith({{"size", "64x32"}, {"block", block}, {"index", index}}));
    return checkLaunch(step, std::get<MakeTask>(step.task), launched.trace, launched.analysis).right;
  };
  EXPECT_TRUE(accepts("1x32", "column-major"));
  EXPECT_TRUE(accepts("32x1", "row-major"));
  EXPECT_FALSE(accepts("32x1", "column-major"));
  EXPECT_FALSE(accepts("32x1", "block-width"));
}

TEST(Prediction, FollowsTheLiveLaunch) {
  EXPECT_TRUE(predict("threads", "72").right);
  EXPECT_FALSE(predict("threads", "72", sceneWith({{"block", "4x4"}})).right);
  EXPECT_TRUE(predict("threads", "96", sceneWith({{"block", "4x4"}})).right);
}

TEST(Prediction, HintsWithTheStudentsNumber) {
  EXPECT_EQ(predict("grid-x", "2").hint.english(), "2 is too low. 2 × 4 = 8 threads, and 9 are needed.");
  EXPECT_EQ(
      predict("index", "57").hint.english(),
      "57 is the answer for “the thread's flat id”, not for “the pixel's index”. Here y * width + x is 4 * 9 + 5.");
}

TEST(Prediction, TakesWhatAChineseKeyboardTypesAndRefusesWords) {
  EXPECT_TRUE(predict("threads", " ７２ ").right);
  for (const char* typed : {"", "many", "72.5", "99999999999999999999999"}) {
    EXPECT_EQ(predict("threads", typed).hint.english(), "Type a whole number for “threads launched”.");
  }
}

TEST(Prediction, HintsAtEveryQuantityOfOddLaunches) {
  for (const Scene& scene : {Scene(), sceneWith({{"block", "64x64"}}), sceneWith({{"grid", "1"}}),
                             sceneWith({{"coords", "stride"}, {"grid", "1"}}), sceneWith({{"guard", "none"}})}) {
    for (const Quantity& quantity : allQuantities()) {
      for (const char* typed : {"-1", "2147483647", "9223372036854775807"}) {
        EXPECT_FALSE(predict(quantity.name.c_str(), typed, scene).hint.empty()) << quantity.name;
      }
    }
  }
}

TEST(Quantities, AreAllDocumented) {
  const std::string manual = readTextFile(sourceFolder() / "docs/lessons.md");
  for (const Quantity& quantity : allQuantities()) {
    EXPECT_NE(manual.find("`" + quantity.name + "`"), std::string::npos) << quantity.name;
    for (const std::string& other : quantity.mistakenFor) EXPECT_NO_THROW(quantityNamed(other));
  }
}

TEST(Click, TakesAPlaceInAnyOfItsForms) {
  for (const Place& place : {Place(Point{5, 4}), Place(IndexPlace{41}), Place(ThreadPlace{{1, 2, 0}, {1, 0, 0}})}) {
    EXPECT_TRUE(click({place}, {5, 4}).right);
    EXPECT_FALSE(click({place}, {4, 4}).right);
    EXPECT_FALSE(click({place}, {5, 5}).right);
  }
  EXPECT_EQ(click({Point{5, 4}}, {1, 4}).hint.english(),
            "You picked thread (1, 0) of block (0, 2), at (1, 4). Its x is 0 * 4 + 1 = 1, and you need 5.");
}

TEST(Click, TellsKindsOfCellApart) {
  EXPECT_TRUE(click({CellKind::idleRight}, {9, 0}).right);
  EXPECT_TRUE(click({CellKind::idleBelow}, {0, 5}).right);
  EXPECT_FALSE(click({CellKind::idleRight}, {9, 5}).right);
  const Scene unguarded = sceneWith({{"guard", "none"}});
  EXPECT_TRUE(click({CellKind::stray}, {9, 0}, unguarded).right);
  EXPECT_TRUE(click({CellKind::duplicate}, {0, 1}, unguarded).right);
  EXPECT_FALSE(click({CellKind::outOfBounds}, {9, 0}, unguarded).right);
  EXPECT_TRUE(click({CellKind::missed}, {8, 0}, sceneWith({{"grid", "floor"}})).right);
  EXPECT_FALSE(click({CellKind::missed}, {8, 0}).right);
}

TEST(Launch, MustBeMendedWithTheStepsOwnControls) {
  LessonStep step;
  step.scene = sceneWith({{"grid", "floor"}});
  step.controls = {LessonControl::grid};
  const auto check = [&](const std::vector<Option>& options) {
    const Launched launched(applyOptions(step.scene, options));
    return checkLaunch(step, {Goal::clean, {{&quantityNamed("blocks"), 9}}}, launched.trace, launched.analysis);
  };
  EXPECT_TRUE(check({{"grid", "ceil"}}).right);
  EXPECT_TRUE(check({{"grid", "3x3"}, {"engine", "cpu"}}).right);
  EXPECT_EQ(check({{"size", "8x4"}}).hint.english(), "You changed “size”, which this step keeps fixed.");
  EXPECT_EQ(check({{"grid", "4x3"}}).hint.english(), "Nearly: “blocks in the grid” is 12, and 9 is enough.");
}

}  // namespace
}  // namespace gridlens::test
