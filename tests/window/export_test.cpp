// Export gives the scene on the screen, as a file, a film or a picture on the clipboard.

#include <imgui.h>

#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "app/io/image_file.h"
#include "app/ui/shell/commands.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

std::string bytesOf(const Path& file) { return readFile(file, 1 << 26); }

class Exporting : public WindowTest {
 protected:
  void save() {
    work().settings.folder = utf8(home.path());
    click("dialog.accept");
    EXPECT_TRUE(waitUntil([&] { return work().messages.dialogs.size() == 2; })) << "the file picker opens";
    settle();
    press("Return");
  }
  std::string savedSvg() {
    save();
    const std::string svg = readTextFile(home / "figure.svg");
    std::filesystem::remove(home / "figure.svg");
    return svg;
  }
  std::string exported(std::vector<std::string> flags, const std::string& name = "again.svg") {
    flags.insert(flags.begin(), {GRIDLENS_BINARY, "export", "--engine", "cpu", "-o", home / name});
    const Outcome outcome = runProgram(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return bytesOf(home / name);
  }
};

TEST_F(Exporting, WaitsForTheNewestScene) {
  open("size=2001x1500 block=16x16 engine=cpu");
  work().edit(sceneFrom("size=2001x1500 block=16x16 grid=floor engine=cpu"));
  command("export").run(work());
  work().wake();
  settle();
  EXPECT_TRUE(savedSvg() == exported({"--size", "2001x1500", "--block", "16x16", "--grid", "floor"}));
}

TEST_F(Exporting, KeepsAHiddenAnswerHidden) {
  open("grid=floor engine=cpu");
  press("h ctrl+e");
  EXPECT_EQ(countPixels(rectOf("export.preview"), light(Look::missed)), 0);
  EXPECT_FALSE(has("export.blank") || has("export.view.compare"));
  EXPECT_TRUE(savedSvg() == exported({"--grid", "floor", "--blank"}));

  openLesson(work(), findLesson("round-up"), 1);
  settle();
  click("export");
  for (const Look look : {Look::missed, Look::covered})
    EXPECT_EQ(countPixels(rectOf("export.preview"), light(look)), 0);
  const std::string svg = savedSvg();
  for (const char* words : {"PASS", "FAIL", "valid"}) EXPECT_EQ(svg.find(words), std::string::npos) << words;
}

TEST_F(Exporting, PlaybackIsAGifAndNumberedFrames) {
  open("size=5x3 engine=cpu");
  click("export");
  click("export.format.3");
  save();
  EXPECT_TRUE(bytesOf(home / "steps.gif") == exported({"--size", "5x3"}, "again.gif"));

  click("export");
  click("export.format.4");
  save();
  ASSERT_EQ(
      runProgram({GRIDLENS_BINARY, "export", "--size", "5x3", "--engine", "cpu", "-o", home / "again-%d.png"}).status,
      0);
  for (const std::string number : {"1", "2", "4"})
    EXPECT_TRUE(bytesOf(home / ("frame-" + number + ".png")) == bytesOf(home / ("again-" + number + ".png")));
  EXPECT_FALSE(bytesOf(home / "frame-1.png") == bytesOf(home / "frame-2.png"));
  EXPECT_FALSE(exists(home / "frame-5.png"));
}

TEST_F(Exporting, CopyImagePutsAPngOnTheClipboard) {
  if (runProgram({"sh", "-c", "command -v xclip"}).status != 0) GTEST_SKIP() << "needs xclip";
  open("grid=floor engine=cpu");
  click("export");
  click("export.copy-image");
  EXPECT_TRUE(shows("The figure is on the clipboard."));
  const Outcome pasted = runProgram({"timeout", "60", "xclip", "-o", "-selection", "clipboard", "-t", "image/png"});
  EXPECT_TRUE(pasted.out == exported({"--grid", "floor"}, "again.png")) << pasted.err;

  for (const char* button : {"export.copy", "export.copy-image", "export.copy"}) click(button);
  EXPECT_STREQ(ImGui::GetClipboardText(), "gridlens export --grid floor --engine cpu -o figure.svg");
}

using Photo = WindowTest;

TEST_F(Photo, OpensUnderBlocksThatCanBeSeenAndScalesWithTheSize) {
  constexpr Count kWidth = 1200;
  constexpr Count kHeight = 900;
  std::vector<std::uint8_t> rgba(kWidth * kHeight * 4, 255);
  for (Count pixel = 0; pixel < kWidth * kHeight; ++pixel) {
    if (pixel % kWidth >= kWidth / 2) std::fill_n(rgba.begin() + pixel * 4, 3, 0);
  }
  open();
  drop(home.write("halves.png", encodePng(kWidth, kHeight, rgba)));
  EXPECT_EQ(scene().block, (Dim3{32, 32, 1}));
  const Rect map = Rect::at(cellOf("coverage", {}).corner(), cellOf("coverage", {}).size() * 900);
  EXPECT_GT(countPixels(Rect(map).cutRight(map.w / 4), Color::grey(0)), map.w * map.h / 16);
  EXPECT_EQ(countPixels(map, light(Look::covered)), 0);

  enter("width.box", "8");
  enter("height.box", "6");
  EXPECT_EQ(colorOf("output", {1, 1}), Color::grey(255));
  EXPECT_EQ(colorOf("output", {6, 1}), Color::grey(0));
}

using Volume = WindowTest;

TEST_F(Volume, StartsFromACleanLaunch) {
  open();
  click("dimensions.2");
  EXPECT_GT(scene().block.z, 1U);
  EXPECT_GT(scene().shape().depth, 1);
  EXPECT_TRUE(work().result()->analysis.findings.empty());
}

}  // namespace
}  // namespace gridlens::test
