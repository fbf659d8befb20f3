#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "app/base/files.h"
#include "app/io/image_file.h"
#include "app/io/scene_file.h"
#include "app/ui/toolkit/slider.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

using MainJob = WindowTest;

TEST_F(MainJob, ASliderChangesTheColoursOfCells) {
  open();
  EXPECT_TRUE(shows("launch accepted · 9x5, grid=3x3, result=PASS"));
  EXPECT_EQ(colorOf("coverage", {8, 0}), light(Look::covered));
  EXPECT_EQ(colorOf("coverage", {9, 0}), light(Look::idle));
  EXPECT_EQ(colorOf("output", {8, 0}), Color::grey(0));

  const Rect track = rectOf("grid.x.track");
  const auto at = [&](Count value) {
    return track.leftMiddle() + Vec2(track.w * SliderRange{0, 8192}.shareOf(value) + 0.5, 0);
  };
  drag(at(3), at(2));
  EXPECT_EQ(scene().gridRule, GridRule::byHand);
  EXPECT_TRUE(shows("5 pixels have no thread"));
  EXPECT_TRUE(shows("40 valid threads"));
  EXPECT_EQ(colorOf("coverage", {8, 0}), light(Look::missed));
  EXPECT_EQ(colorOf("coverage", {0, 5}), light(Look::idle));
  EXPECT_EQ(colorOf("output", {8, 0}), Color::grey(127));

  click("fix");
  EXPECT_EQ(colorOf("coverage", {8, 0}), light(Look::covered));
  press("ctrl+z");
  EXPECT_EQ(scene().grid(), (Dim3{2, 3, 1}));
  press("ctrl+z");
  EXPECT_EQ(scene(), Scene());
  press("ctrl+y");
  EXPECT_EQ(scene().grid(), (Dim3{2, 3, 1}));
}

TEST_F(MainJob, SlidersReachEverySmallValueAnd8k) {
  open();
  const double track = rectOf("width.track").w;
  std::set<Count> reached;
  for (int pixel = 0; pixel <= static_cast<int>(track) + 1; ++pixel)
    reached.insert(SliderRange().valueAt(pixel / track));
  for (Count value = 1; value <= 32; ++value) EXPECT_TRUE(reached.contains(value)) << value;
  EXPECT_TRUE(reached.contains(8192));
}

TEST_F(MainJob, TypedValuesAndChoices) {
  open();
  click("guard");
  click("guard.3");
  EXPECT_TRUE(shows("PASS only by luck"));
  EXPECT_EQ(countPixels(rectOf("banner"), paletteOf(Theme::light).good), 0);
  EXPECT_EQ(colorOf("coverage", {10, 0}), light(Look::stray));
  EXPECT_EQ(colorOf("coverage", {0, 1}), light(Look::duplicate));
  EXPECT_GT(countPixels(cellOf("coverage", {0, 5}), light(Look::outOfBounds)), 100);
  enter("block.x.box", "1000");
  EXPECT_TRUE(shows("launch refused"));
  enter("width.box", "abc");
  EXPECT_TRUE(shows("\"abc\" is not a whole number"));
  click("dimensions.0");
  EXPECT_EQ(scene().block, (Dim3{1000, 1, 1}));
  enter("width.box", "99999999");
  EXPECT_TRUE(shows("This scene did not run"));
  click("undo");
  EXPECT_TRUE(shows("launch accepted"));
}

TEST_F(MainJob, OneMissedPixelShowsInAnImageOverTheTextureLimit) {
  open("size=7680x4320 coords=flat block=1 grid=33177599");
  ASSERT_EQ(work().result()->analysis.coverage.missed.count, 1);
  const Rect spot = Rect::around(cellOf("coverage", {7679, 4319}).centre(), {8, 8});
  EXPECT_GT(countPixels(spot, light(Look::missed)), 1);
  click("first-fault");
  EXPECT_GT(cellOf("coverage", {7679, 4319}).w, 20);
  EXPECT_EQ(colorOf("coverage", {7679, 4319}), light(Look::missed));

  work().edit(sceneFrom("size=70001x1 block=1 grid=70000"));
  work().wake();
  press("Escape");
  const Point last = work().result()->maps.layout.cellOf({70000, 0}).value_or(Point());
  EXPECT_GT(countPixels(Rect::around(cellOf("coverage", last).centre(), {8, 8}), light(Look::missed)), 1);
}

TEST_F(MainJob, ZoomPanFitAndLabelsThatAppear) {
  open("size=200x120 block=16x16");
  EXPECT_FALSE(shows("12100"));
  const Vec2 pivot = cellOf("coverage", {100, 60}).centre();
  pointAt(pivot);
  xdotool({"click", "--repeat", "18", "--delay", "1", "4"});
  EXPECT_TRUE(cellOf("coverage", {100, 60}).inset(-30).contains(pivot));
  EXPECT_TRUE(shows("12101"));
  const double before = cellOf("coverage", {100, 60}).x;
  drag(pivot, pivot + Vec2(100, 0));
  EXPECT_NEAR(cellOf("coverage", {100, 60}).x, before + 100, 1);
  EXPECT_FALSE(work().selection.pinned.target);
  press("f");
  EXPECT_NEAR(cellOf("coverage", {100, 60}).centre().x, pivot.x, 0.01);
}

TEST_F(MainJob, AnIdleWindowDrawsNothing) {
  open();
  const Count drawn = window->framesDrawn;
  for (int i = 0; i < 5; ++i) window->turn(0.1);
  EXPECT_EQ(window->framesDrawn, drawn);
}

TEST_F(MainJob, LaunchesFixesAndSweepsInSlices) {
  open();
  work().document.scheduler.inSlices = true;
  click("grid.1");
  EXPECT_TRUE(shows("13 pixels have no thread"));
  click("fix");
  EXPECT_TRUE(shows("result=PASS"));
  press("z");
  EXPECT_TRUE(shows("clean: 240"));
}

TEST_F(MainJob, TheNewestSceneWins) {
  open();
  for (Count width = 2000; width <= 2020; ++width) {
    work().edit(sceneFrom("block=16x16 size=" + sizeText(width, 1500)));
    window->frame();
  }
  settle();
  EXPECT_TRUE(shows("2020x1500, grid=127x94, result=PASS"));
}

TEST_F(MainJob, OpensPickedAndDroppedFilesAndSavesAScreenshot) {
  open();
  const Path image = home.write("图 片.pgm", "P2 3 2 255\n0 200 0\n200 0 200\n");
  press("ctrl+o");
  click("file.home");
  click("file:图 片.pgm");
  click("dialog.accept");
  EXPECT_EQ(scene().width, 3);
  EXPECT_EQ(colorOf("output", {1, 0}), Color::grey(255));

  // xdotool cannot drag between programs, so this calls what GLFW would.
  const auto drop = [&](const Path& file) {
    GLFWwindow* handle = window->display.handle();
    const GLFWdropfun callback = glfwSetDropCallback(handle, nullptr);
    glfwSetDropCallback(handle, callback);
    const char* name = file.c_str();
    callback(handle, 1, &name);
    settle();
  };
  drop(home.write("cut.png", "\x89PNG\r\n\x1a\n"));
  EXPECT_TRUE(shows("cut.png"));
  EXPECT_EQ(scene().input.file, image);
  press("Escape");
  drop(home.write("a.toml", "format = 1\nsize = \"5x2\"\n"));
  EXPECT_EQ(scene(), sceneFrom("size=5x2"));

  press("F12");
  EXPECT_EQ(loadImage(home / "gridlens-1.png").width, 1280);
}

TEST_F(MainJob, SavesAsksBeforeOverwritingAndExports) {
  open("grid=2x3");
  const Path file = home.write("kept.toml", "mine");
  press("ctrl+s");
  type(utf8(home / "kept"));
  press("Return");
  EXPECT_TRUE(shows("already exists"));
  EXPECT_EQ(readTextFile(file), "mine");
  click("dialog.accept");
  EXPECT_EQ(loadScene(file), scene());
  press("ctrl+c");
  EXPECT_STREQ(ImGui::GetClipboardText(), "gridlens --grid 2x3");

  click("export");
  EXPECT_GT(countPixels(rectOf("export.preview"), light(Look::missed)), 1000);
  click("export.view.memory");
  click("export.copy");
  EXPECT_STREQ(ImGui::GetClipboardText(), "gridlens export --grid 2x3 --view coverage,output,memory -o figure.svg");
  click("dialog.accept");
  press("Return");
  EXPECT_TRUE(work().messages.dialogs.empty());
  ASSERT_EQ(runProgram({GRIDLENS_BINARY, "export", "--grid", "2x3", "--view", "coverage,output,memory", "-o",
                        home / "again.svg"})
                .status,
            0);
  EXPECT_TRUE(readTextFile(home / "figure.svg") == readTextFile(home / "again.svg"));
}

TEST_F(MainJob, TheProgramOpensItsWindowAndSaysWhenItCannot) {
  const Outcome quit = runProgram(
      {"sh", "-c",
       "timeout 100 \"$0\" --size 7x3 & id=$(timeout 100 xdotool search --sync --onlyvisible --name '^gridlens$') && "
       "xdotool windowfocus $id keydown ctrl && while kill -0 $! && xdotool key q; do sleep 0.5; done 2>/dev/null; "
       "wait $!",
       GRIDLENS_BINARY});
  EXPECT_EQ(quit.status, 0) << quit.err;
  EXPECT_EQ(loadLastScene(), sceneFrom("size=7x3"));
  const Outcome blind = runProgram({"env", "-u", "DISPLAY", GRIDLENS_BINARY});
  EXPECT_EQ(blind.status, 3);
  EXPECT_NE(blind.err.find("needs a display"), std::string::npos) << blind.err;
}

}  // namespace
}  // namespace gridlens::test
