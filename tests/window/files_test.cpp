#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "tests/support/scenes.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

using WindowFiles = WindowTest;

TEST_F(WindowFiles, SavingNeverReplacesTheOpenLessonOrItsImage) {
  const Path image = home.write("p.pgm", "P2 1 1 255 7");
  const Path lesson = home.write("l.toml", "title = 'Mine'\n[[step]]\ntext = 'a'\nscene = { image = 'p.pgm' }\n");
  create_symlink(image, home / "link.toml");
  for (const Path& file : {lesson, home / "link.toml"}) {
    const std::string before = readTextFile(file);
    open({std::nullopt, "", utf8(lesson)});
    press("ctrl+s");
    type(utf8(file));
    press("Return");
    EXPECT_TRUE(shows("input"));
    EXPECT_FALSE(shows("already exists"));
    press("Return");
    EXPECT_EQ(readTextFile(file), before);
  }
}

TEST_F(WindowFiles, WhatTheFirstReleaseKeptOpensWhole) {
  const Path release = sourceFolder() / "tests/cli/releases/7e7f1fe";
  create_directories(configFolder());
  copy(release / "config/gridlens", configFolder());
  open(WindowRequest());
  EXPECT_EQ(work().settings, (Settings{"zh", Theme::dark, 1.1, CellLabel::index, "/home"}));
  EXPECT_EQ(scene(), sceneOf("size 64x8 block 32x2"));
  EXPECT_EQ(work().course.progress.nextStep(findLesson("first-launch")), 2U);
  EXPECT_TRUE(work().course.progress.isDone(findLesson("coalescing"), 0));
  EXPECT_FALSE(work().course.offersCourse);

  open({std::nullopt, "", utf8(release / "my-lesson.toml")});
  EXPECT_TRUE(shows("Why is \"row 3\" red?"));
  press("Next");
  EXPECT_EQ(scene(), sceneOf("guard x image " + utf8(release / "board.pgm")));
  EXPECT_TRUE(work().layout.concealed);
  EXPECT_EQ(work().focus()->cell, (Point{1, 2}));
}

TEST_F(WindowFiles, AStaleWaylandDisplayLeavesX11) {
  setenv("XDG_RUNTIME_DIR", home.path().c_str(), 1);
  setenv("WAYLAND_DISPLAY", "gone", 1);
  open("");
  EXPECT_TRUE(shows("PASS"));
}

}  // namespace
}  // namespace gridlens::test
