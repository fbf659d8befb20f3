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
    EXPECT_TRUE(isProgressDamaged(folder / "progress.json")) << damaged;
  }
  EXPECT_EQ(loadProgress(folder.path()), Progress());
  EXPECT_FALSE(isProgressDamaged(folder / "missing.json"));
}

TEST(Progress, AFileThatIsCutShortKeepsItsStartAndIsCopied) {
  const Scratch folder;
  const Path file = folder / "progress.json";
  const Lesson lesson = findLesson("pitch");
  Progress progress{.puzzlesSolved = 3, .courseOffered = true};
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
