#include "app/course/progress.h"

#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

TEST(Progress, ComesBackAndResumesAtTheFirstOpenStep) {
  const Scratch folder;
  const Lesson lesson = findLesson("pitch");
  Progress progress;
  progress.markDone(lesson, 0);
  progress.markDone(lesson, 2);
  progress.markDone(lesson, 99);  // of a lesson that has since been shortened
  progress.unnumberedPuzzles = 3;
  progress.name.set("王 Ada");
  progress.keepText(lesson, 1, "int a;\n");
  saveProgress(progress, folder / "new/progress.json");
  const Progress loaded = loadProgress(folder / "new/progress.json");
  EXPECT_EQ(loaded, progress);
  EXPECT_EQ(loaded.nextStep(lesson), 1U);
  EXPECT_EQ(loaded.countDone(lesson), 2U);
}

TEST(Progress, IsNotReplacedByMoreThanCanBeReadBack) {
  const Scratch folder;
  const Lesson lesson = findLesson("pitch");
  Progress progress;
  progress.markDone(lesson, 0);
  saveProgress(progress, folder / "progress.json");
  for (std::size_t step = 0; step < 90; ++step) progress.keepText(lesson, step, std::string(kLargestStepText, 'x'));
  EXPECT_THROW(saveProgress(progress, folder / "progress.json"), BadInput);
  EXPECT_TRUE(loadProgress(folder / "progress.json").isDone(lesson, 0));
}

TEST(Progress, KeepsALecturersFileApartFromABuiltInLessonOfItsName) {
  Lesson lesson = findLesson("pitch");
  Progress progress;
  progress.markDone(lesson, 0);
  lesson.file = "pitch.toml";
  EXPECT_EQ(progress.countDone(lesson), 0U);
}

TEST(Progress, AnAnswerThatWasGivenBeforeIsNoNewTry) {
  const Lesson lesson = findLesson("pitch");
  Progress progress;
  for (const char* answer : {"7", "7", "8", " 7 "}) progress.noteAnswer(lesson, 1, answer);
  EXPECT_EQ(progress.triesAt(lesson, 1), (StepTries{2, {"8", "7"}}));
  const Progress early = progress;
  for (int answer = 10; answer < 50; ++answer) progress.noteAnswer(lesson, 1, std::to_string(answer));
  progress.merge(early);
  EXPECT_EQ(progress.triesAt(lesson, 1).count, 42);
  EXPECT_EQ(progress.triesAt(lesson, 1).answers.front(), "20");
}

TEST(Progress, TriesOnTwoMachinesAddUpOnceWithTheRightOneLast) {
  const Lesson lesson = findLesson("pitch");
  Progress home;
  Progress lab;
  for (const char* answer : {"1", "2"}) home.noteAnswer(lesson, 1, answer);
  lab.noteAnswer(lesson, 1, "3");
  lab.markDone(lesson, 1);
  const Progress saved = home;
  home.add(lab);
  for (int times = 0; times < 2; ++times) lab.add(saved);
  EXPECT_EQ(lab.triesAt(lesson, 1), (StepTries{3, {"1", "2", "3"}}));
  EXPECT_EQ(home, lab);
}

TEST(Progress, TheNewestTextWinsAndOneThatIsTooLongLosesNothing) {
  const Lesson lesson = findLesson("pitch");
  Progress older;
  older.keepText(lesson, 0, "the first, and longer");
  Progress newer = older;
  newer.keepText(lesson, 0, "second");
  newer.merge(older);
  older.merge(newer);
  EXPECT_THROW(older.keepText(lesson, 0, std::string(kLargestStepText + 1, 'x')), BadInput);
  EXPECT_EQ(older.textAt(lesson, 0), "second");
  EXPECT_EQ(newer.textAt(lesson, 0), "second");
  EXPECT_EQ(newer.textAt(lesson, 1), "");
}

TEST(Progress, AFreshStartHoldsAgainstOtherWindowsButNotAgainstASavedFile) {
  const Lesson lesson = findLesson("pitch");
  Progress before;
  before.markDone(lesson, 0);
  Progress fresh = before;
  fresh.startAfresh();
  fresh.markDone(lesson, 1);
  Progress otherWindow = before;
  otherWindow.merge(fresh);
  fresh.merge(before);
  EXPECT_EQ(fresh.countDone(lesson), 1U);
  EXPECT_EQ(otherWindow, fresh);
  before.add(fresh);
  fresh.add(before);
  EXPECT_EQ(fresh.countDone(lesson), 2U);
}

TEST(Progress, ADamagedFileCountsAsNone) {
  const Scratch folder;
  for (const char* damaged : {"", "{\"steps_done\": {\"pi", "[]", "{\"steps_done\": 3}", "\xFF\xFE\x01"}) {
    EXPECT_EQ(loadProgress(folder.write("progress.json", damaged)), Progress());
    EXPECT_TRUE(isProgressDamaged(folder / "progress.json")) << damaged;
  }
  EXPECT_EQ(loadProgress(folder.path()), Progress());
  EXPECT_FALSE(isProgressDamaged(folder / "missing.json"));
}

TEST(Progress, AFileThatIsCutShortKeepsItsStartAndIsCopied) {
  const Scratch folder;
  const Path file = folder / "progress.json";
  const Lesson lesson = findLesson("pitch");
  Progress progress{.unnumberedPuzzles = 3, .courseOffered = true};
  progress.markDone(lesson, 0);
  progress.noteAnswer(lesson, 1, "7");
  const Progress start = progress;
  progress.noteAnswer(lesson, 2, "8");
  saveProgress(progress, file);
  EXPECT_FALSE(isProgressDamaged(file));
  const std::string whole = readTextFile(file);
  const std::string cut = whole.substr(0, whole.size() - 10);
  folder.write("progress.json", cut);
  EXPECT_TRUE(isProgressDamaged(file));
  EXPECT_EQ(loadProgress(file), start);

  const Path copy = keepCopyOfProgress(file);
  EXPECT_EQ(keepCopyOfProgress(file), copy);
  folder.write("progress.json", "{");
  EXPECT_EQ(readTextFile(keepCopyOfProgress(file)), "{");
  EXPECT_EQ(readTextFile(copy), cut);
}

}  // namespace
}  // namespace gridlens::test
