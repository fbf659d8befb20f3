// A lesson, a puzzle or a lens must agree with what is on the screen beside it.

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/course/result_sheet.h"
#include "app/ui/shell/commands.h"
#include "app/ui/state/course_state.h"
#include "app/view/code_sheet.h"
#include "app/view/lesson_comments.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class LessonScreen : public WindowTest {
 protected:
  void openStep(const std::string& id, std::size_t step, const std::string& language = "") {
    open({std::nullopt, language});
    goToStep(id, step);
  }
  void goToStep(const std::string& id, std::size_t step) {
    openLesson(work(), findLesson(id), step);
    settle();
  }
  void goToPuzzle(std::uint32_t number) {
    openPuzzle(work(), number);
    work().wake();
    settle();
  }
  void solvePuzzle() { click("cause." + std::to_string(work().course.puzzle.value().puzzle.answer)); }
  void setBlock(Dim3 block) {
    Scene changed = scene();
    changed.block = block;
    work().edit(changed);
    work().wake();
    settle();
  }
  void chooseSm(const char* name) {
    work().lenses.sm = parseMultiprocessor(name);
    work().wake();
    settle();
  }
  void giveAnswer(const std::string& text) {
    type(text);
    press("Return");
  }
};

TEST_F(LessonScreen, OccupancyIsMarkedOnTheSmInTheLens) {
  open();
  press("ctrl+3");
  chooseSm("8.6");
  work().lenses.registers = 128;
  goToStep("occupancy", 2);
  EXPECT_TRUE(shows("9.0") && shows("50% occupancy")) << "the step starts from the SM that its text describes";
  chooseSm("8.6");
  setBlock({32, 32, 1});
  EXPECT_TRUE(shows("67% occupancy"));
  EXPECT_FALSE(has("lesson.right"));
  setBlock({32, 24, 1});
  EXPECT_TRUE(shows("100% occupancy") && has("lesson.right"));
}

TEST_F(LessonScreen, ARefusedLaunchFillsNoSm) {
  open("block=16x16 grid=floor");
  press("ctrl+3");
  EXPECT_TRUE(shows("0 threads, 0% occupancy") && shows("so no block runs"));
}

TEST_F(LessonScreen, LanesInAVolumeHaveXYAndZ) {
  open("size=4x3x2 block=4x2x2", {1600, 900});
  press("ctrl+1");
  EXPECT_TRUE(shows("3,1,1") && shows("its x,y,z."));
}

TEST_F(LessonScreen, CompareShowsTheBlocksThatHoldTheSelectedPixel) {
  open("size=32x16 block=8x8");
  press("c");
  setBlock({16, 4, 1});
  press("ctrl+1");
  // Pixel (20, 9), and the thread that has it.
  for (const Target& target : {Target::cell({20, 9}), Target::thread(5 * 64 + 20)}) {
    work().select(target, false);
    work().wake();
    settle();
    EXPECT_TRUE(shows("of block (2, 1)") && shows("of block (1, 2)"));
    EXPECT_EQ(work().contextOf(*work().document.compared, 1).thread()->at(), (Point{20, 9}));
  }
  enter("width.box", "64");
  work().select(Target::cell({60, 9}), false);
  work().wake();
  settle();
  EXPECT_TRUE(shows("of block (3, 2)") && shows("No thread is here"));
  EXPECT_FALSE(shows("of block (0, 0)"));
}

TEST_F(LessonScreen, AReplayGivesTheSpeedBack) {
  open("engine=cpu");
  press("ctrl+4");
  click("lens.open");
  const Count speed = work().selection.stepsPerSecond;
  click("lens.play");
  EXPECT_GT(work().selection.stepsPerSecond, speed);
  EXPECT_TRUE(shows(std::to_string(work().selection.stepsPerSecond) + " / s"));
  click("lens.play");
  click("finish");
  EXPECT_EQ(work().selection.stepsPerSecond, speed);
  click("lens.play");
  press("ctrl+4");
  EXPECT_EQ(work().selection.stepsPerSecond, speed);
}

TEST_F(LessonScreen, ALessonsOwnSelectionGivesWayToThePointer) {
  openStep("two-dimensions", 0);
  EXPECT_EQ(work().focus()->cell, (Point{6, 1}));
  pointAt(cellOf("coverage", {1, 4}).centre());
  EXPECT_EQ(work().focus()->cell, (Point{1, 4}));
  pointAt({5, 300});
  EXPECT_EQ(work().focus()->cell, (Point{6, 1}));
  click(cellOf("coverage", {2, 2}).centre());
  pointAt(cellOf("coverage", {1, 4}).centre());
  EXPECT_EQ(work().focus()->cell, (Point{2, 2})) << "the student's own pin holds";

  goToStep("one-dimension", 0);
  giveAnswer("6");
  pointAt(cellOf("coverage", {3, 0}).centre());
  EXPECT_EQ(work().focus()->element, 3);
}

TEST_F(LessonScreen, AnArrayOffersEachGuardOnceAndNoneOnY) {
  openStep("one-dimension", 3);
  click("guard");
  EXPECT_TRUE(has("guard.2"));
  EXPECT_FALSE(has("guard.3") || shows("y>=h"));
  click("guard.2");
  EXPECT_EQ(scene().guard, Guard::inclusive);
}

TEST_F(LessonScreen, TheListsHaveChineseHints) {
  open({Scene(), "zh"});
  click("index");
  EXPECT_TRUE(shows("列优先"));
  EXPECT_FALSE(shows("major"));
  click("index.0");
  click("guard");
  EXPECT_TRUE(shows("只检查下标"));
  EXPECT_FALSE(shows("inclusive"));
}

TEST_F(LessonScreen, CommentsAreInTheReadersLanguage) {
  openStep("reduction", 3, "zh");
  EXPECT_TRUE(shows("没有屏障"));
  EXPECT_FALSE(shows("barrier"));
  const Language& chinese = work().language();
  for (const Asset& file : assetsIn("lessons/")) {
    if (!file.name.ends_with(".cu")) continue;
    bool inChoices = false;
    for (std::string_view line : split(file.bytes, '\n')) {
      inChoices = inChoices || line == "// gridlens choices";
      if (inChoices && !line.empty()) line.remove_prefix(2);
      // A formula has no words.
      if (line.find("//") == std::string_view::npos || line.starts_with("// out[i] =")) continue;
      EXPECT_NE(withTranslatedComment(line, scene().codeFile(), chinese), line);
      EXPECT_EQ(withTranslatedComment(line, "mine.cu", chinese), line);
    }
  }
}

TEST_F(LessonScreen, AClickOnAStoredFindingLightsItsLines) {
  openStep("host-mistakes", 4);
  const Rect code = rectOf("panel.stored-source");
  const Color card = paletteOf(Theme::light).card;
  const Count plain = countPixels(code, card);
  click("finding.0");
  EXPECT_LT(countPixels(code, card), plain - code.w * 10);
  click("finding.0");
  EXPECT_EQ(countPixels(code, card), plain);
}

TEST_F(LessonScreen, APuzzleKeepsItsAnswerAndThenMarksTheWrongLine) {
  open();
  std::set<std::string> seen;
  for (std::uint32_t number = kFirstBlockPuzzle; seen.size() < 16 + 14; ++number) {
    // Both families, turn by turn.
    const std::uint32_t seed = number % 2 == 0 ? kFirstBlockPuzzle + number / 2 % 1000 : number / 2 % 1000;
    const auto launch = [&](const Scene& each) {
      return work().document.engines.start(seed < kFirstBlockPuzzle ? each : Scene());
    };
    const Puzzle puzzle = makePuzzle(seed, launch);
    const PossibleCause& cause = puzzle.causes[puzzle.answer];
    if (!seen.insert(puzzle.purpose.english() + cause.name.english()).second) continue;
    SCOPED_TRACE(seed);
    goToPuzzle(seed);
    EXPECT_FALSE(shows("no __syncthreads()") || shows("no atomicAdd()") || shows("No barrier stands"));
    chooseCause(work(), work().course.puzzle.value(), puzzle.answer);
    const DrawContext context = work().contextOf(*work().result(), 1);
    std::vector<std::string> marked;
    for (const CodeSheet& sheet : {kernelSheet(context), hostSheet(context)}) {
      for (const CodeRow& row : sheet) {
        if (row.blamed) marked.push_back(plainText(row.code));
      }
    }
    ASSERT_FALSE(marked.empty());
    EXPECT_NE(marked.front().find(cause.code), std::string::npos) << marked.front();
    EXPECT_EQ(marked.size(), cause.part == Part::coords || cause.part == Part::grid ? 2U : 1U);
  }
}

TEST_F(LessonScreen, AFinishedStepComesBackSolved) {
  openStep("one-dimension", 0);
  giveAnswer("6");
  goToStep("one-dimension", 3);
  click("guard");
  click("guard.0");

  openStep("one-dimension", 0);
  EXPECT_TRUE(has("lesson.right") && shows("PASS"));
  EXPECT_EQ(work().course.lesson.value().attempt.typed.front(), "6");
  click("lesson.retry");
  EXPECT_TRUE(has("answer.0") && work().layout.concealed);
  goToStep("one-dimension", 3);
  EXPECT_TRUE(has("lesson.done") && has("guard"));
  press("p");
  goToStep("one-dimension", 0);
  EXPECT_TRUE(work().layout.concealed) << "a class has not seen the answer";
}

TEST_F(LessonScreen, AShownAnswerSaysThatTheStepIsNotDone) {
  openStep("one-dimension", 0);
  click("lesson.show");
  EXPECT_TRUE(shows("This step is not done"));
  click("lesson.retry");
  giveAnswer("6");
  EXPECT_TRUE(work().course.progress.isDone(findLesson("one-dimension"), 0));
  EXPECT_FALSE(shows("This step is not done"));
}

TEST_F(LessonScreen, APuzzleCountsOnceAndKeepsItsTriesThroughARestart) {
  saveProgress({.unnumberedPuzzles = 4});
  open();
  goToPuzzle(8);
  click("cause." + std::to_string((work().course.puzzle.value().puzzle.answer + 1) % 4));
  for (int visit = 0; visit < 2; ++visit) {
    open();
    for (const std::uint32_t number : {7, 8}) {
      goToPuzzle(number);
      solvePuzzle();
    }
    EXPECT_TRUE(shows("5 solved at first try"));
  }
  const std::string sheet = courseSheet(loadProgress(), Language::english());
  for (const char* row :
       {"Find the bug,7,Puzzle 7,Which fault made this picture?,right,1,", "8,Which fault made this picture?,right,2,"})
    EXPECT_NE(sheet.find(row), std::string::npos) << row;
}

TEST_F(LessonScreen, ADoubleClickIsOneTryAndALaunchIsOneOnlyWhenHelpIsAsked) {
  const Lesson lesson = findLesson("one-dimension");
  openStep(lesson.id, 0);
  type("2");
  for (int clicks = 0; clicks < 2; ++clicks) click("lesson.check");
  EXPECT_EQ(loadProgress().triesAt(lesson, 0).count, 1);
  goToStep(lesson.id, 3);
  setBlock({3, 1, 1});
  EXPECT_EQ(loadProgress().triesAt(lesson, 3).count, 0);
  for (int clicks = 0; clicks < 2; ++clicks) click("lesson.check");
  EXPECT_EQ(loadProgress().triesAt(lesson, 3).count, 1);
}

TEST_F(LessonScreen, ItFollowsWhatAnotherWindowSaves) {
  const Lesson lesson = findLesson("one-dimension");
  openStep(lesson.id, 0);
  giveAnswer("6");
  Progress other;  // which had not heard of that answer
  other.markDone(lesson, 2);
  saveProgress(other);
  pointAt({5, 5});
  EXPECT_EQ(work().course.progress.countDone(lesson), 2U);
  EXPECT_EQ(loadProgress().countDone(lesson), 2U);
  other.startAfresh();
  saveProgress(other);
  goToStep(lesson.id, 1);
  giveAnswer("3");
  EXPECT_EQ(loadProgress().countDone(lesson), 1U);
}

TEST_F(LessonScreen, ProgressThatWasSavedToAFileComesBackAfterAFreshStart) {
  const Lesson lesson = findLesson("one-dimension");
  const auto run = [&](const char* id, const Path& file = {}) {
    command(id).run(work());
    work().wake();
    settle();
    if (file.empty()) return;
    press("ctrl+a");
    giveAnswer(utf8(file));
  };
  openStep(lesson.id, 0);
  giveAnswer("6");
  run("save-progress", home / "mine.json");
  run("start-afresh");
  click("dialog.close");
  EXPECT_TRUE(loadProgress().isDone(lesson, 0));
  run("start-afresh");
  click("dialog.accept");
  EXPECT_FALSE(loadProgress().isDone(lesson, 0));
  run("read-progress", home / "mine.json");
  EXPECT_TRUE(loadProgress().isDone(lesson, 0));
  run("read-progress", home.write("other.json", "{}"));
  EXPECT_TRUE(shows("this is not progress"));
}

TEST_F(LessonScreen, EachFailureToSaveProgressIsToldAndTheFileStaysWhole) {
  using std::filesystem::perms;
  const Lesson lesson = findLesson("one-dimension");
  openStep(lesson.id, 0);
  const auto markDone = [&](std::size_t step) {
    work().notify("Something else");
    changeProgress(work(), [&](Progress& progress) { progress.markDone(lesson, step); });
  };
  markDone(0);
  const std::string before = readTextFile(progressFile());
  permissions(progressFile(), perms::owner_read);
  for (const std::size_t step : {1U, 2U}) {
    markDone(step);
    EXPECT_TRUE(work().messages.notice.english().starts_with("Progress is not being kept")) << step;
    EXPECT_EQ(readTextFile(progressFile()), before);
  }
  permissions(progressFile(), perms::owner_read | perms::owner_write);
  markDone(0);
  EXPECT_EQ(loadProgress().countDone(lesson), 3U);
}

TEST_F(LessonScreen, DamagedProgressIsCopiedAndToldOnce) {
  saveProgress({});
  const std::string cut = R"({"course_offered":true,"format":1,"puzzles_solved":5,"steps_done":{"pitch":[0],"ro)";
  writeFile(progressFile(), cut);
  open();
  EXPECT_TRUE(shows("Your saved progress was damaged"));
  EXPECT_EQ(readTextFile(configFolder() / "progress-damaged-1.json"), cut);
  open();
  EXPECT_FALSE(shows("damaged"));
  EXPECT_EQ(work().course.progress.unnumberedPuzzles, 5);
  EXPECT_TRUE(work().course.progress.isDone(findLesson("pitch"), 0));

  writeFile(progressFile(), "{");
  goToStep("two-dimensions", 0);
  EXPECT_TRUE(shows("Your saved progress was damaged"));
  EXPECT_EQ(loadProgress().unnumberedPuzzles, 5);
}

}  // namespace
}  // namespace gridlens::test
