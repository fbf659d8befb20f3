#include "app/base/files.h"
#include "app/compile/nvcc.h"
#include "app/course/lesson_file.h"
#include "app/ui/opening.h"
#include "app/ui/shell/commands.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/course_state.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class Course : public WindowTest {
 protected:
  void openLesson(const std::string& id, const std::string& language = "") { open({std::nullopt, language, id}); }
  LessonState& lesson() { return work().course.lesson.value(); }

  void answer(const std::string& text) {
    type(text);
    press("Return");
  }

  // Of the lesson's card alone: the views have tests of their own.
  std::string cardFaults() {
    settle();
    const double edge = rectOf("banner").x;
    std::erase_if(window->canvas.transcript.value(), [&](const auto& text) { return text.box.x >= edge; });
    return layoutFaults();
  }
};

TEST_F(Course, AFirstStartOffersItOnceAndLeavesTheSlidersFree) {
  open(WindowRequest());
  enter("width.box", "12");
  EXPECT_EQ(scene().width, 12);
  EXPECT_EQ(layoutFaults(), "");
  click("offer.accept");
  EXPECT_TRUE(shows("A job for every pixel"));
  EXPECT_TRUE(has("threshold") && has("panel.output"));
  EXPECT_FALSE(has("width") || has("panel.coverage"));

  click("course.leave");
  press("ctrl+z");
  EXPECT_EQ(scene().width, 12);
  EXPECT_TRUE(has("width") && has("panel.coverage"));
  open(WindowRequest());
  EXPECT_FALSE(has("offer.accept"));
}

TEST_F(Course, ALessonIsPlayedWithKeysAndMouseAndProgressIsKept) {
  openLesson("one-dimension");
  EXPECT_FALSE(shows("PASS"));
  answer("2");
  EXPECT_TRUE(shows("2 is too low. That is its place inside its block"));
  answer("6");
  EXPECT_TRUE(has("lesson.right") && shows("PASS"));

  press("Next");
  EXPECT_FALSE(has("panel.coverage"));
  click("lesson.show");
  EXPECT_TRUE(shows("so it takes 3") && has("panel.coverage"));

  press("Next");
  const auto thread = [&](Count id) {
    const PlotState& launch = work().layout.plots.at("launch");
    const Focus focus = resolve(*work().result(), Target::thread(id)).value();
    const Rect cells = launch.plot->locate(work().contextOf(*work().result(), 1), focus).value();
    return launch.camera.project(launch.framing).toCanvas(cells.centre());
  };
  click(thread(5));
  EXPECT_TRUE(shows("Its i is 1 * 4 + 1 = 5, and you need 9."));
  click(thread(9));
  EXPECT_TRUE(has("lesson.right"));

  click("next-step");
  EXPECT_FALSE(has("fix") || command("fix").isEnabled(work()) || shows("There is no guard"));
  click("lesson.check");
  click("lesson.check");
  EXPECT_TRUE(shows("There is no guard"));
  click("guard");
  click("guard.0");
  EXPECT_TRUE(has("lesson.right"));

  open("");
  press("k");
  EXPECT_EQ(work().course.progress.countDone(findLesson("one-dimension")), 3U);
  click("lesson:one-dimension");
  EXPECT_EQ(lesson().position, 1U);  // the answer that was only shown
}

TEST_F(Course, AnAnswerBoxKeepsItsOwnKeysAndLetsTheOthersThrough) {
  openLesson("one-dimension");
  type("t2");
  EXPECT_EQ(lesson().attempt.typed.front(), "t2");
  EXPECT_EQ(work().settings.theme, Theme::light);
  press("ctrl+q");
  EXPECT_TRUE(work().messages.wantsToQuit);
}

TEST_F(Course, AStepMayAskAboutAKernelFile) {
  if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  home.write(
      "k.cu",
      "__global__ void k(int* out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = i; }");
  const std::string step = "[[step]]\ntext = 'a'\nscene = { kernel = 'k.cu', size = '1001x1'";
  const std::string predict = step + ", block = '4' }\nhide = true\npredict = 'threads'\n";
  openLesson(utf8(
      home.write("l.toml", predict + predict + step + ", grid = 'floor' }\ncontrols = ['grid']\nmake = 'clean'\n")));
  answer("1004");
  EXPECT_TRUE(has("lesson.right"));
  press("Next");
  click("lesson.show");
  EXPECT_EQ(lesson().attempt.typed.front(), "1004");
  press("Next");
  EXPECT_FALSE(has("lesson.right"));
  click("grid.0");
  EXPECT_TRUE(has("lesson.right"));
}

TEST_F(Course, AKernelIsMendedWithItsChoicesAndTheSheetTellsHow) {
  openLesson("tiling");
  click("lesson.show");
  press("Next");
  answer("32");  // the box has the focus, though the mouse was used last
  answer("4");
  press("Next");
  click("option.2");
  EXPECT_TRUE(has("lesson.hint"));
  EXPECT_FALSE(has("panel.shared"));
  click("option.0");
  EXPECT_TRUE(has("lesson.right") && has("panel.shared"));
  press("Next Next");
  for (const auto& [list, line] : {std::pair{"choice.FIRST", ".1"}, {"choice.SECOND", ".1"}, {"choice.LOAD", ".0"}}) {
    EXPECT_FALSE(has("lesson.right") || has("fix"));
    click(list);
    click(std::string(list) + line);
  }
  EXPECT_TRUE(has("lesson.right"));

  click("result-sheet");
  answer("Ada");
  press("ctrl+a");
  answer(utf8(home / "mine.csv"));
  const std::string sheet = readTextFile(home / "mine.csv");
  for (const char* row : {",Solved,tiling,Ada,20", ",Not answered,pitch,Ada,20", "?,shown,0,,", ",right,2,\"32\n4\"",
                          ",right,2,\"3. Nothing", "?,open,0,,", ",right,1,\"9: B[(t + ty)"})
    EXPECT_NE(sheet.find(row), std::string::npos) << row << " is not in\n" << sheet;
}

TEST_F(Course, ASliderSetsAnArgument) {
  openLesson("strided-loads");
  press("Next Next Next");
  enter("arg.stride.box", "3");
  EXPECT_TRUE(shows("12 sectors") && has("watch.load-sectors"));
  EXPECT_FALSE(has("lesson.right"));
  enter("arg.stride.box", "8");
  EXPECT_TRUE(has("lesson.right"));
}

TEST_F(Course, AStoredRunIsShownAndNoProgramStarts) {
  open("size=5x2");
  gridlens::openLesson(work(), findLesson("host-mistakes"), 1);
  settle();
  EXPECT_FALSE(shows("2 4 0"));
  answer("2");
  EXPECT_TRUE(shows("2 4 0 0") && has("finding.short_copy"));
  press("Next Next Next");
  for (const auto& [list, line] :
       {std::pair{"choice.ALLOCATE", ".0"}, {"choice.ARGUMENT", ".0"}, {"choice.BACK", ".1"}}) {
    EXPECT_FALSE(has("lesson.right"));
    click(list);
    click(std::string(list) + line);
  }
  EXPECT_TRUE(has("lesson.right") && shows("2 4 6 8 10"));
  EXPECT_EQ(layoutFaults(), "");
  EXPECT_EQ(work().document.program, nullptr);
  press("ctrl+w");
  EXPECT_EQ(scene().width, 5);
}

TEST_F(Course, TheListOfLessonsFitsInBothLanguages) {
  for (const char* language : {"en", "zh"}) {
    open({std::nullopt, language});
    press("k");
    for (const Lesson& each : builtInLessons()) EXPECT_TRUE(shows(each.title.in(work().language()))) << each.id;
    pointAt(rectOf("lesson:host-mistakes").centre());
    EXPECT_TRUE(shows(findLesson("host-mistakes").summary.in(work().language())));
    keepPicture(std::string("lessons-") + language);
    click("lesson:host-mistakes");
    EXPECT_EQ(lesson().lesson.id, "host-mistakes");
    click("menu.6");
    keepPicture(std::string("lessons-menu-") + language);
    click("chapter:warps");
    EXPECT_EQ(lesson().lesson.id, "warps");
  }
}

TEST_F(Course, APuzzleInsideABlockHidesTheCodeUntilItIsSolved) {
  open("");
  press("shift+b");
  EXPECT_TRUE(work().course.puzzle.value().puzzle.isInBlock());
  enter("puzzle.number", "100007");
  const Puzzle puzzle = work().course.puzzle.value().puzzle;
  ASSERT_TRUE(puzzle.isInBlock());
  EXPECT_TRUE(has("panel.shared"));
  EXPECT_FALSE(has("panel.code"));
  click("cause." + std::to_string((puzzle.answer + 1) % puzzle.causes.size()));
  EXPECT_TRUE(shows("With that fault gridlens would say"));
  click("cause." + std::to_string(puzzle.answer));
  EXPECT_TRUE(has("puzzle.right") && has("panel.code"));
}

TEST_F(Course, AClickTaskCanBeAnsweredWithKeysAlone) {
  openLesson("row-major");
  press("Next Next");
  for (int presses = 0; presses < 5 && (!work().focus() || work().focus()->element != 8); ++presses) {
    press(work().focus() && work().focus()->cell.value().y == 0 ? "Down" : "Right");
  }
  EXPECT_EQ(lesson().attempt.misses, 0);
  press("Return");
  EXPECT_TRUE(has("lesson.right"));
}

TEST_F(Course, TheCodeCannotChangeUnderAFixedAnswer) {
  openLesson("host-mistakes");
  press("Next Next Next");
  EXPECT_FALSE(has("choice.WAIT"));
  click("option.1");
  EXPECT_TRUE(has("choice.WAIT"));
}

TEST_F(Course, EveryStepFitsItsCardInBothLanguages) {
  for (const char* language : {"en", "zh"}) {
    openLesson("1", language);
    for (const Lesson& each : builtInLessons()) {
      for (std::size_t step = 0; step < each.steps.size(); ++step) {
        SCOPED_TRACE(each.id + " " + std::to_string(step + 1) + " " + language);
        gridlens::openLesson(work(), each, step);
        settle();
        if (each.steps[step].hasTask() && !each.steps[step].exercise()) {
          std::ranges::fill(lesson().attempt.typed, "99");
          const auto* choice = std::get_if<ChooseTask>(&each.steps[step].task);
          for (int tries = 0; tries < 2 && !choice; ++tries) submitAnswer(work(), lesson());
          if (choice) submitOption(work(), lesson(), choice->right == 0 ? 1 : 0);
          work().wake();
        }
        EXPECT_EQ(cardFaults(), "");
        EXPECT_EQ(has("lesson.hint") || has("exercise.hint"), each.steps[step].hasTask());
      }
    }
  }
}

TEST_F(Course, TheLessonsOnPatternsAndTimeFitOnceTheirAnswersAreOut) {
  for (const std::string language : {"en", "zh"}) {
    openLesson("1", language);
    work().settings.theme = language == "en" ? Theme::light : Theme::dark;
    for (const char* id : {"convolution", "stencil", "histogram", "scan", "streams", "roofline"}) {
      for (std::size_t step = 0; step < findLesson(id).steps.size(); ++step) {
        const std::string name = id + std::to_string(step + 1) + "-" + language;
        gridlens::openLesson(work(), findLesson(id), step);
        settle();
        if (const auto* choice = std::get_if<ChooseTask>(&lesson().step().task)) {
          submitOption(work(), lesson(), choice->right);
        } else {
          showAnswer(work(), lesson());
        }
        work().wake();
        settle();
        EXPECT_TRUE(currentResult(work()) && !work().layout.concealed) << name;
        EXPECT_EQ(layoutFaults(), "") << name;
        EXPECT_EQ(has("plot.timeline"), lesson().lesson.id == "streams") << name;
        EXPECT_EQ(has("plot.roofline"), lesson().lesson.id == "roofline") << name;
        keepPicture(name);
      }
    }
  }
}

TEST_F(Course, ALecturerBuildsALessonAndWalksItWithAClicker) {
  open("size=5x2 grid=floor");
  press("a");
  answer("First \"scene\"");
  enter("width.box", "7");
  press("h a");
  answer("Second");
  const Path file = home / "my-lesson.toml";
  ASSERT_EQ(loadLesson(file).steps.size(), 2U);

  openPath(work(), file);  // as dropping it does
  press("p");
  EXPECT_TRUE(shows("First \"scene\""));
  EXPECT_EQ(scene().width, 5);
  press("Next");
  EXPECT_EQ(scene().width, 7);
  EXPECT_FALSE(shows("FAIL"));
  press("Next");
  EXPECT_TRUE(shows("Second") && shows("FAIL"));
  press("Prior");
  EXPECT_EQ(scene().width, 5);

  openPath(work(), home.write("broken.toml", "[[step]]\ntext = 'a'\nviews = ['map']\n"));
  work().wake();
  settle();
  EXPECT_TRUE(shows("line 3"));
  EXPECT_EQ(lesson().lesson.id, "my-lesson");
}

TEST_F(Course, APuzzleKeepsItsCauseUntilItIsFound) {
  open("");
  press("b");
  enter("puzzle.number", "7");
  const Puzzle puzzle = work().course.puzzle.value().puzzle;
  EXPECT_EQ(puzzle.seed, 7U);
  pointAt(cellOf("coverage", {scene().width - 1, scene().height - 1}).centre());
  EXPECT_FALSE(shows(work().result()->analysis.findings.front().why.english()) || shows("flat id"));
  EXPECT_FALSE(has("panel.code") || has("guard") || has("tab.records"));
  for (const char* id : {"fix", "findings", "export", "copy", "save", "compare", "add-scene", "show-code", "undo"}) {
    EXPECT_FALSE(command(id).isEnabled(work())) << id;
  }

  click("cause." + std::to_string((puzzle.answer + 1) % 4));
  EXPECT_TRUE(shows("With that fault there would be"));
  EXPECT_EQ(cardFaults(), "");
  click("cause." + std::to_string(puzzle.answer));
  EXPECT_TRUE(has("puzzle.right") && has("tab.code"));
  EXPECT_EQ(work().course.progress.puzzlesSolvedAtFirstTry(), 0);
  press("ctrl+w");
  EXPECT_TRUE(has("guard") && has("fix"));
}

TEST_F(Course, TheSizeMapFollowsTheKernelAndAClickLaunchesASize) {
  open("guard=x");
  press("z");
  EXPECT_TRUE(waitUntil([&] { return shows("right by luck: 120"); }));
  const Rect map = rectOf("sizes.map");
  click(map.corner() + map.size() * Vec2(6.5 / 20, 3.5 / 12));
  EXPECT_TRUE(shows("7x4, grid=2x2, result=PASS"));
  click("grid.1");
  EXPECT_TRUE(waitUntil([&] { return shows("clean: 30"); }));
  EXPECT_GT(countPixels(map, paletteOf(Theme::light).of(Look::missed)), map.w * map.h / 3);
}

}  // namespace
}  // namespace gridlens::test
