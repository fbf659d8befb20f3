#include "app/course/progress.h"

#include <gtest/gtest.h>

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
  progress.puzzlesSolved = 3;
  saveProgress(progress, folder / "new/progress.json");
  const Progress loaded = loadProgress(folder / "new/progress.json");
  EXPECT_EQ(loaded, progress);
  EXPECT_EQ(loaded.nextStep(lesson), 1U);
  EXPECT_EQ(loaded.countDone(lesson), 2U);
}

TEST(Progress, KeepsALecturersFileApartFromABuiltInLessonOfItsName) {
  Lesson lesson = findLesson("pitch");
  Progress progress;
  progress.markDone(lesson, 0);
  lesson.file = "pitch.toml";
  EXPECT_EQ(progress.countDone(lesson), 0U);
}

TEST(Progress, ADamagedFileCountsAsNone) {
  const Scratch folder;
  for (const char* damaged : {"", "{\"steps_done\": {\"pi", "[]", "{\"steps_done\": 3}", "\xFF\xFE\x01"}) {
    EXPECT_EQ(loadProgress(folder.write("progress.json", damaged)), Progress());
  }
  EXPECT_EQ(loadProgress(folder.path()), Progress());
}

}  // namespace
}  // namespace gridlens::test
