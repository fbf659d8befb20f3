#include <gtest/gtest.h>

#include <regex>

#include "app/base/files.h"
#include "app/course/checker.h"
#include "app/course/lesson_file.h"
#include "app/course/result_sheet.h"
#include "tests/course/launched.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

LessonStep onlyStep(const std::string& keys) { return parseLesson("[[step]]\n" + keys, "mine.toml").steps.front(); }

TEST(OwnAnswer, IsTakenHoweverItIsTyped) {
  const LessonStep step = onlyStep("answer = [12000, 0.5, 'Bank 0', 9007199254740993]");
  const auto& task = std::get<AnswerTask>(step.task);
  for (const char* typed : {"12000", " 12,000 ", "１２０００", "1.2e4", ".5", "0.50", "bank0", "BANK 0"})
    EXPECT_TRUE(checkAnswer(task, typed).right) << typed;
  for (const char* typed : {"", "1200", "0.51", "bank", "nan", "9007199254740992"})
    EXPECT_FALSE(checkAnswer(task, typed).right) << typed;
}

TEST(MakeGoal, MayAskForAFindingOrItsAbsence) {
  const auto isMet = [](const std::string& goal, const std::string& macros) {
    const LessonStep step = onlyStep(
        "scene = { kernel = 'examples:/lessons/kernels/transpose.cu', size = '32x32', block = '32x32', arg = 'n=32' }\n"
        "choices = 'TILE'\nmake = 'clean'\n" +
        goal);
    const Launched launched(applyOptions(step.scene, std::vector<Option>{{"define-macro", macros}}));
    return checkLaunch(step, std::get<MakeTask>(step.task), launched.trace, launched.analysis).right;
  };
  EXPECT_TRUE(isMet("with = 'bank_conflict'", "TILE=3"));
  EXPECT_FALSE(isMet("with = 'bank_conflict'", "TILE=4"));
  EXPECT_FALSE(isMet("without = 'bank_conflict'", "TILE=3"));
  EXPECT_TRUE(isMet("without = 'bank_conflict'", "TILE=4"));
  EXPECT_FALSE(isMet("without = 'bank_conflict'", "STORE=2"));  // a choice that the step does not offer
}

TEST(MakeGoal, OnTimeHoldsForTheStepsOwnGpuAndIsAStoredRunsOnlyLimit) {
  const LessonStep step = findLesson("roofline").steps.back();
  const auto isMetOn = [&](const char* gpu) {
    const Launched launched(applyOptions(step.scene, std::vector<Option>{{"define-macro", "none"}, {"gpu", gpu}}));
    return checkLaunch(step, std::get<MakeTask>(step.task), launched.trace, launched.analysis).right;
  };
  EXPECT_TRUE(isMetOn("h100"));
  EXPECT_FALSE(isMetOn("h200"));
  const std::string program = "program = 'pipeline.cu'\nchoices = 'STREAM'\nmake = 'clean'\nat-most = ";
  EXPECT_NO_THROW(onlyStep(program + "{ microseconds = 9 }"));
  EXPECT_THROW(onlyStep(program + "{ blocks = 9 }"), BadInput);
  EXPECT_THROW(onlyStep("views = 'timeline'"), BadInput);
}

TEST(ResultSheet, HasEachStepsTriesAndKeepsTextAsText) {
  const Lesson lesson = parseLesson(
      "title = '=Week 3'\n[[step]]\n[[step]]\nquestion = 'a, \"b\"'\nanswer = 4\n[[step]]\nanswer = "
      "1\n[[step]]\nanswer = 1",
      "mine.toml");
  Progress progress;
  progress.markDone(lesson, 0);
  progress.noteAnswer(lesson, 1, "=1+2");
  progress.noteAnswer(lesson, 1, "4");
  progress.markDone(lesson, 1);
  progress.noteAnswer(lesson, 1, "5");  // a later visit changes nothing
  progress.noteAnswerSeen(lesson, 1);
  progress.noteAnswerSeen(lesson, 2);
  progress.noteAnswer(lesson, 2, "1");
  progress.markDone(lesson, 2);
  progress.noteAnswer(lesson, 3, "二");
  progress.keepText(lesson, 3, "-a,\nb");
  progress.name.set("@Li");
  const Scratch folder;
  saveProgress(progress, folder / "progress.json");
  Progress otherWindow;
  otherWindow.merge(loadProgress(folder / "progress.json"));
  const std::regex date(R"(20\d\d-\d\d-\d\d \d\d:\d\d)");
  EXPECT_EQ(std::regex_replace(resultSheet(lesson, otherWindow, Language::english()), date, "DATE"),
            "\xEF\xBB\xBF"
            "lesson,step,title,question,status,tries,answers,result,id,name,date,code\n"
            "'=Week 3,1,,,read,,,Has been read,mine,'@Li,DATE,\n"
            "'=Week 3,2,,\"a, \"\"b\"\"\",right,2,\"'=1+2\n4\",Solved,mine,'@Li,DATE,\n"
            "'=Week 3,3,,,shown,1,1,Saw the answer,mine,'@Li,DATE,\n"
            "'=Week 3,4,,,wrong,1,二,Not solved yet,mine,'@Li,DATE,\"'-a,\nb\"\n");
}

// The first release wrote the progress and my-lesson.toml, and had manual.toml in its manual.
TEST(FilesOfTheRelease, OpenWhole) {
  const Path released = sourceFolder() / "tests/course/released";
  const Lesson written = loadLesson(released / "my-lesson.toml");
  ASSERT_EQ(written.steps.size(), 2U);
  EXPECT_EQ(written.steps[0].text.in(Language::english()), "First \"scene\"");
  EXPECT_EQ(written.steps[0].scene, sceneWith({{"size", "10x1"}, {"block", "4"}, {"guard", "none"}}));
  EXPECT_EQ(written.steps[0].views.size(), 5U);
  EXPECT_TRUE(written.steps[1].hidesAnswer);

  const Lesson manual = loadLesson(released / "manual.toml");
  const Launched first(manual.steps.at(0).scene);
  EXPECT_TRUE(checkPrediction(std::get<PredictTask>(manual.steps[0].task), {"18"}, first.trace, first.analysis).right);
  EXPECT_TRUE(manual.steps.at(1).offers(LessonControl::guard));

  const Progress progress = loadProgress(released / "progress.json");
  EXPECT_TRUE(progress.courseOffered);
  EXPECT_EQ(progress.nextStep(findLesson("one-dimension")), 1U);
  EXPECT_NE(resultSheet(findLesson("one-dimension"), progress, Language::english()).find(",right,0,,"),
            std::string::npos);
}

TEST(ResultSheet, GivesARepairAsWhatWasChanged) {
  const LessonStep step = findLesson("strided-loads").steps.back();
  EXPECT_EQ(changesMade(step, step.scene), "");
  const std::vector<Option> changes{{"define-macro", "PLACE=2"}, {"arg", "pad=2"}, {"engine", "cpu"}};
  EXPECT_EQ(changesMade(step, applyOptions(step.scene, changes)), "5: int row = y, col = x; | arg n=30,pad=2");
}

}  // namespace
}  // namespace gridlens::test
