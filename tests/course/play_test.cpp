// Plays every built-in lesson as a student would, once well and once badly.

#include <gtest/gtest.h>

#include <regex>

#include "app/course/checker.h"
#include "app/course/lesson_file.h"
#include "app/course/quantities.h"
#include "tests/course/launched.h"

namespace gridlens::test {
namespace {

bool hasChinese(const std::string& text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0xE4 && byte <= 0xE9; });
}

// The scenes that one use of a control can make.
std::vector<Scene> movesFrom(const Scene& scene, LessonControl control) {
  std::vector<Scene> scenes;
  const auto each = [&](const char* key, const std::vector<std::string>& values) {
    for (const std::string& value : values) scenes.push_back(applyOptions(scene, std::vector<Option>{{key, value}}));
  };
  if (control == LessonControl::size) each("size", {"9x5", "8x4", "64x64"});
  if (control == LessonControl::block) each("block", {"1", "16x16", "32x8", "32", "256"});
  if (control == LessonControl::grid) each("grid", {"ceil", "floor", "1"});
  if (control == LessonControl::coords) each("coords", namesOf<Coords>());
  if (control == LessonControl::guard) each("guard", namesOf<Guard>());
  if (control == LessonControl::index) each("index", namesOf<Index>());
  return scenes;
}

// The scenes that one use of any of the step's controls, choices and sliders can make.
std::vector<Scene> movesFrom(const Scene& scene, const LessonStep& step) {
  std::vector<Scene> scenes;
  for (const LessonControl control : step.controls)
    std::ranges::move(movesFrom(scene, control), std::back_inserter(scenes));
  for (const CodeChoice& choice : step.choices) {
    for (std::size_t i = 0; i < choice.alternatives.size(); ++i) {
      if (i != choice.pickIn(scene.kernel().compile)) choice.pick(i, scenes.emplace_back(scene).editKernel().compile);
    }
  }
  for (const ArgumentSlider& slider : step.sliders) {
    for (Count value = slider.least; value <= slider.most; ++value)
      scenes.emplace_back(scene).editKernel().arguments[slider.name] = std::to_string(value);
  }
  return scenes;
}

Feedback judge(const LessonStep& step, const Scene& scene, const Language& language = Language::english()) {
  const auto& task = std::get<MakeTask>(step.task);
  if (!step.program.empty()) return checkRun(task, storedRun(step.program, scene.kernel().compile), language);
  const Launched launched(scene);
  return checkLaunch(step, task, launched.trace, launched.analysis);
}

bool canSolve(const LessonStep& step, const Scene& scene, int moves) {
  if (judge(step, scene).right) return true;
  return moves > 0 && std::ranges::any_of(movesFrom(scene, step),
                                          [&](const Scene& next) { return canSolve(step, next, moves - 1); });
}

class Student {
 public:
  Student(const LessonStep& step, const Language& language) : step_(step), language_(language), start_(step.scene) {}

  void operator()(std::monostate /*nothing to do*/) const { EXPECT_TRUE(step_.question.empty()); }

  void operator()(const PredictTask& task) const {
    const std::vector<Count> values = valuesAskedFor(task, start_.trace, start_.analysis);
    std::vector<std::string> right;
    right.reserve(values.size());
    for (const Count value : values) right.push_back(std::to_string(value));
    EXPECT_TRUE(checkPrediction(task, right, start_.trace, start_.analysis).right);
    for (std::size_t field = 0; field < values.size(); ++field) {
      for (const Count error : {-1, 1, 7}) {
        std::vector<std::string> wrong = right;
        wrong[field] = std::to_string(values[field] + error);
        const Feedback feedback = checkPrediction(task, wrong, start_.trace, start_.analysis);
        expectHint(feedback);
        EXPECT_EQ(feedback.wrongField, field);
        EXPECT_NE(feedback.hint.in(language_).find(wrong[field]), std::string::npos);
      }
      // Small numbers turn up in any text by chance.
      const std::regex answer("(^|[^0-9x])" + right[field] + "($|[^0-9x])");
      const std::string shown = step_.text.in(language_) + " " + step_.question.in(language_);
      EXPECT_FALSE(values[field] > 9 && values[field] != kUntouchedOutput && std::regex_search(shown, answer)) << shown;
    }
  }

  void operator()(const ClickTask& task) const {
    Count accepted = 0;
    for (Count record = 0; record < start_.trace.records; ++record) {
      const Feedback feedback = checkClick(task, cellOfRecord(start_.trace, record), start_.trace);
      accepted += feedback.right ? 1 : 0;
      if (!feedback.right) expectHint(feedback);
    }
    EXPECT_GT(accepted, 0);
    EXPECT_LT(accepted, start_.trace.records);
  }

  void operator()(const MakeTask& /*task*/) const {
    expectHint(judge(step_, step_.scene, language_));
    EXPECT_TRUE(canSolve(step_, step_.scene, std::max(2, static_cast<int>(step_.choices.size()))));
  }

  // exercise_test.cpp compiles and runs them.
  void operator()(const ExerciseTask& task) const { EXPECT_GE(task.hints.size(), 2U); }

  void operator()(const ChooseTask& task) const {
    for (std::size_t option = 0; option < task.options.size(); ++option) {
      EXPECT_TRUE(task.options[option].byLanguage.contains(language_.code));
      if (option != task.right) expectHint(checkOption(task, option));
    }
    EXPECT_TRUE(checkOption(task, task.right).right);
  }

  void operator()(const AnswerTask& task) const {
    EXPECT_TRUE(checkAnswer(task, task.accepted.front()).right);
    expectHint(checkAnswer(task, task.accepted.front() + "1"));
  }

 private:
  void expectHint(const Feedback& feedback) const {
    const std::string hint = feedback.hint.in(language_);
    EXPECT_FALSE(feedback.right);
    EXPECT_FALSE(hint.empty());
    EXPECT_EQ(hint.find('{'), std::string::npos) << hint;
    EXPECT_EQ(hasChinese(hint), language_.code == "zh") << hint;
  }

  const LessonStep& step_;
  const Language& language_;
  Launched start_;
};

class Course : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(In, Course, testing::Values("en", "zh"), [](const auto& test) { return test.param; });

TEST_P(Course, EveryStepTakesARightAnswerAndHintsAtAWrongOne) {
  const Language* language = Language::find(GetParam());
  ASSERT_NE(language, nullptr);
  ASSERT_GE(builtInLessons().size(), 12U);
  for (const Lesson& lesson : builtInLessons()) {
    for (const LessonStep& step : lesson.steps) {
      SCOPED_TRACE(lesson.id + ": " + step.title.in(Language::english()));
      std::visit(Student(step, *language), step.task);
    }
  }
}

TEST_P(Course, EveryTextIsWrittenInTheLanguage) {
  for (const Lesson& lesson : builtInLessons()) {
    SCOPED_TRACE(lesson.id);
    EXPECT_TRUE(lesson.title.byLanguage.contains(GetParam()));
    EXPECT_TRUE(lesson.summary.byLanguage.contains(GetParam()));
    for (const LessonStep& step : lesson.steps) {
      EXPECT_FALSE(step.text.empty());
      for (const LessonText& text : {step.title, step.text, step.question, step.hint, step.explanation}) {
        EXPECT_TRUE(text.empty() || text.byLanguage.contains(GetParam())) << text.in(Language::english());
      }
    }
  }
}

TEST(KernelLessons, AskHideAndEndInARepairThatTakesMoreThanOneMove) {
  for (const char* id : {"strided-loads", "divergence", "shared-memory", "races", "tiling", "reduction", "banks",
                         "host-mistakes", "convolution", "stencil", "histogram", "scan", "streams", "roofline"}) {
    SCOPED_TRACE(id);
    const Lesson lesson = findLesson(id);
    EXPECT_TRUE(
        std::ranges::any_of(lesson.steps, [](const LessonStep& step) { return step.hidesAnswer && step.hasTask(); }));
    const LessonStep& last = lesson.steps.back();
    EXPECT_FALSE(canSolve(last, last.scene, 1));
    const std::optional<Fix> fix = findFix(last.scene, Launched(last.scene).analysis, startOnCpu, {}).finish();
    EXPECT_FALSE(fix.has_value());
  }
}

// The explanations quote these numbers, which were worked out apart from the program.
TEST(CourseAnswers, AreThoseThatTheExplanationsGive) {
  const std::map<std::string, std::vector<Count>> expected{{"first-launch", {4, 12, 48, 1, 24}},
                                                           {"one-dimension", {6, 3}},
                                                           {"two-dimensions", {5, 4}},
                                                           {"row-major", {5, 255}},
                                                           {"round-up", {16, 10, 3, 3, 72, 27, 127}},
                                                           {"flat-id", {9, 5, 21, 5, 23, 4, 6, 38, 5, 6, 46, 57, 41}},
                                                           {"five-faults", {8, 0}},
                                                           {"launch-limits", {1536, 0}},
                                                           {"pitch", {15, 24, 19}},
                                                           {"grid-stride", {3}},
                                                           {"warps", {2, 16, 8, 4}},
                                                           {"coalescing", {4}},
                                                           {"occupancy", {8, 8, 2}},
                                                           {"schedule", {2}},
                                                           {"measure", {32}},
                                                           {"strided-loads", {8, 5}},
                                                           {"divergence", {1, 0}},
                                                           {"shared-memory", {150}},
                                                           {"races", {32}},
                                                           {"tiling", {32, 4}},
                                                           {"banks", {2, 32, 1}},
                                                           {"convolution", {20, 7, 90, 12}},
                                                           {"stencil", {40, 44}},
                                                           {"histogram", {5, 24, 20, 16}},
                                                           {"scan", {14, 3}},
                                                           {"roofline", {2, 12, 4}},
                                                           {"exercises", {2, 2, 32, 15, 1, 1, 7, 2, 2, 0, 3, 3, 7, 2}}};
  for (const auto& [id, numbers] : expected) {
    std::vector<Count> found;
    for (const LessonStep& step : findLesson(id).steps) {
      const auto* task = std::get_if<PredictTask>(&step.task);
      if (!task) continue;
      const Launched launched(step.scene);
      for (const Count value : valuesAskedFor(*task, launched.trace, launched.analysis)) found.push_back(value);
    }
    EXPECT_EQ(found, numbers) << id;
  }
}

}  // namespace
}  // namespace gridlens::test
