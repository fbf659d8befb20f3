#include "app/ui/own_code/edit_program.h"

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/ui/state/exercise_editor.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_state.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

struct NoServices : WindowServices {
  bool isEnabled(std::string_view /*command*/) const override { return false; }
  void run(std::string_view /*command*/) override {}
  Phrase hintOf(std::string_view /*command*/) const override { return {}; }
  void notify(Phrase /*message*/) override {}
};

// The system's opener is a script that notes what it was given.
class EditProgram : public WindowWithNvccTest {
 protected:
  void SetUp() override {
    WindowWithNvccTest::SetUp();
    const Path opener = home.write("xdg-open", "#!/bin/sh\nprintf %s \"$1\" > " + shellQuoted(utf8(home / "opened")));
    permissions(opener, std::filesystem::perms::owner_all);
    setenv("PATH", (utf8(home.path()) + ":" + path_).c_str(), 1);
  }

  void TearDown() override {
    WindowWithNvccTest::TearDown();
    setenv("PATH", path_.c_str(), 1);
  }

  void edit() {
    KeyboardState keyboard;
    NoServices services;
    Ui ui{{window->canvas, paletteOf(Theme::light), work().language(), 16, window->widgetRects, keyboard, services},
          work()};
    editAsProgram(ui);
    work().wake();
    settle();
  }

  bool opens(const Path& file) {
    return waitUntil([&] { return startOfFile(home / "opened", 1000) == utf8(file); });
  }

 private:
  std::string path_ = environmentVariable("PATH");
};

TEST_F(EditProgram, SavesOpensAndRunsTheLaunchAndAsksBeforeItReplaces) {
  open("size=9x5 block=4x2 grid=floor");
  const Path file = home.write("my launch.cu", "mine");
  edit();
  enter("file.name", utf8(file));
  EXPECT_TRUE(shows("already exists"));
  EXPECT_EQ(readTextFile(file), "mine");
  EXPECT_FALSE(work().document.program);
  click("dialog.accept");
  EXPECT_TRUE(opens(file));
  ASSERT_TRUE(work().document.program);
  EXPECT_TRUE(waitUntil([&] { return shows("leaves out 13 elements"); }));
  writeFile(file, "#include <cstdio>\nint main() { puts(\"saved anew\"); }\n");
  EXPECT_TRUE(waitUntil([&] { return work().document.program->run->output == "saved anew\n"; }));
}

TEST_F(EditProgram, AnExampleBecomesTheUsersKernelWithItsLaunch) {
  open(WindowRequest{.link = "example=blur"});
  const Scene before = scene();
  edit();
  enter("file.name", utf8(home / "blur.cu"));
  EXPECT_TRUE(opens(home / "blur.cu"));
  EXPECT_EQ(scene().codeFile(), home / "blur.cu");
  EXPECT_EQ(scene().width, before.width);
  EXPECT_FALSE(work().document.program);

  remove(home / "opened");
  edit();
  EXPECT_TRUE(opens(home / "blur.cu"));
  EXPECT_FALSE(has("file.name"));
}

TEST_F(EditProgram, AnExerciseIsWrittenInAFileAndCheckedAtEachSave) {
  const WindowRequest guard{.link = "lesson=write-vectors&step=2"};
  open(guard, {1366, 768});
  EXPECT_TRUE(shows("keep the spare threads out"));
  EXPECT_FALSE(work().document.program);
  keepPicture("exercise-start");
  const Path file = exerciseFile(*work().course.lesson);
  click("exercise.edit");
  EXPECT_TRUE(opens(file));

  click("exercise.hint");
  EXPECT_TRUE(has("exercise.hint.0") && !has("exercise.hint.1"));
  click("lesson.check");
  EXPECT_TRUE(waitUntil([&] { return shows("It fails with the argument 100.") && has("panel.coverage"); }));
  EXPECT_EQ(work().result()->analysis.output.missed.count, 4);
  keepPicture("exercise-missed");
  press("d");
  keepPicture("findings");
  click("example.0");
  EXPECT_TRUE(shows("+fill<<<(n + 31) / 32, 32>>>(out, n);"));
  keepPicture("example");
  press("Escape Escape");

  const std::string solution = openExercise(work())->code.solution;
  writeFile(file, replaceAll(solution, "in[i] * in[i]", "in[i] * 2"));
  EXPECT_TRUE(waitUntil(
      [&] { return shows("differ from the reference") && work().result()->analysis.output.missed.count == 0; }));
  EXPECT_TRUE(work().result()->analysis.firstMismatch);
  keepPicture("exercise-wrong");
  writeFile(file, solution);
  EXPECT_TRUE(waitUntil([&] { return shows("It passes all 4 cases.") && has("lesson.right"); }));
  click("exercise.solution");
  EXPECT_TRUE(shows("one way to fill the gaps"));
  keepPicture("exercise-solution");

  // What is saved while gridlens is closed counts too, and the sheet keeps the text that passed.
  close();
  writeFile(file, "// second thoughts\n");
  open(guard);
  EXPECT_TRUE(shows("second thoughts"));
  EXPECT_FALSE(work().document.program);
  const Lesson& lesson = work().course.lesson->lesson;
  EXPECT_EQ(work().course.progress.triesAt(lesson, 1).count, 3);
  EXPECT_EQ(work().course.progress.textToHandIn(lesson, 1), solution);
  click("exercise.restart");
  click("dialog.accept");
  EXPECT_EQ(readTextFile(file), openExercise(work())->code.start);
  press("l");
  EXPECT_TRUE(shows("挡住多余的线程"));

  // The starting code in its file is newer than the work that a student brings from another machine.
  Progress elsewhere;
  elsewhere.texts["write-vectors"][2] = {"// from home\n", 1};
  press("Next Prior");
  changeProgress(work(), [&](Progress& progress) { progress.add(elsewhere); });
  press("Next");
  EXPECT_TRUE(shows("from home"));

  // An older file that cannot be replaced does not win.
  last_write_time(file, last_write_time(file) - std::chrono::hours(1));
  permissions(file, std::filesystem::perms::owner_read);
  changeProgress(work(), [&](Progress& progress) { progress.keepText(work().course.lesson->lesson, 1, "// newer\n"); });
  updateExercise(work());
  followExerciseFile(work());
  EXPECT_EQ(work().course.progress.textAt(work().course.lesson->lesson, 1), "// newer\n");
}

}  // namespace
}  // namespace gridlens::test
