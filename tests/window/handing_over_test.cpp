// What leaves the window is what the window shows, and what was left in it comes back.

#include <imgui.h>

#include "app/base/files.h"
#include "app/io/image_file.h"
#include "app/io/scene_file.h"
#include "app/ui/own_work.h"
#include "app/ui/sharing.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class HandingOver : public WindowTest {
 protected:
  void follow(const std::string& link) {
    openLink(work(), link);
    settle();
  }

  void saveAs(std::string_view keys, const Path& file) {
    press(keys);
    type(utf8(file));
    press("Return");
  }
};

TEST_F(HandingOver, ANumberWithoutEnterCounts) {
  open();
  work().settings.site = "https://example.edu/";
  const auto typeWidth = [&](const std::string& width) {
    click("width.box");
    type(width);
  };
  typeWidth("21");
  press("ctrl+shift+l");
  EXPECT_STREQ(ImGui::GetClipboardText(), "https://example.edu/#size=21x5");
  typeWidth("22");
  click("compare");
  ASSERT_TRUE(waitUntil([&] { return work().document.compared != nullptr; }));
  EXPECT_EQ(work().document.compared->scene().width, 22);
  typeWidth("23");
  ImGui::GetIO().AddFocusEvent(false);
  settle();
  EXPECT_EQ(currentFragment(work()), "size=23x5");
}

TEST_F(HandingOver, ThePinAndTheScreenshotWaitForTheLaunch) {
  open();
  work().edit(sceneFrom("size=2001x1500 block=16x16 grid=floor"));
  command("screenshot").run(work());
  const Rect banner = rectOf("banner");
  ASSERT_TRUE(waitUntil([&] { return exists(home / "gridlens-1.png"); }));
  const Image shot = loadImage(home / "gridlens-1.png");
  const Vec2 tinted = banner.corner() + Vec2(banner.w / 2, 4);
  const auto& rgb = shot.colors.at(static_cast<Count>(tinted.y) * shot.width + static_cast<Count>(tinted.x));
  EXPECT_GT(rgb[0], rgb[1]) << "the banner is not that of a fault";

  work().edit(sceneFrom("size=2002x1500"));
  command("compare").run(work());
  ASSERT_TRUE(waitUntil([&] { return work().document.compared != nullptr; }));
  EXPECT_EQ(work().document.compared->scene(), scene());

  settle();
  press("c");
  enter("width.box", "99999999");
  press("Escape c");
  EXPECT_FALSE(work().document.compared);
  EXPECT_TRUE(shows("cannot be pinned"));
}

TEST_F(HandingOver, AHiddenAnswerStaysHidden) {
  open("grid=floor");
  press("h");
  EXPECT_EQ(currentFragment(work()), "grid=floor&hide=1");
  press("ctrl+c");
  EXPECT_STREQ(ImGui::GetClipboardText(), "gridlens '#hide=1' --grid floor");
  saveAs("ctrl+s", home / "asked.toml");
  saveAs("ctrl+shift+e", home / "asked.gridlens");

  follow("#grid=floor");
  EXPECT_TRUE(shows("FAIL"));
  follow("#grid=floor&hide=1");
  EXPECT_FALSE(shows("FAIL"));
  for (const char* file : {"asked.toml", "asked.gridlens"}) {
    follow("");
    drop(home / file);
    EXPECT_EQ(scene(), sceneFrom("grid=floor"));
    EXPECT_TRUE(shows("What will this launch do?")) << file;
  }
  open({.link = "#file=asked.gridlens", .page = WebPage{"https://example.edu/", home.path()}});
  EXPECT_TRUE(work().layout.concealed);
  open({.scene = sceneFrom("grid=floor"), .link = "#hide=1"});  // as the command line asks
  EXPECT_TRUE(work().layout.concealed && scene() == sceneFrom("grid=floor"));
  follow("#lesson=round-up&step=2");
  EXPECT_TRUE(work().layout.concealed);
  EXPECT_EQ(currentFragment(work()), "lesson=round-up&step=2");
}

TEST_F(HandingOver, ASecondWindowLeavesTheFirstOnesSettings) {
  open();
  Settings others;
  others.theme = Theme::dark;
  saveSettings(others, {});
  press("ctrl+equal");
  work().store();
  EXPECT_EQ(loadSettings().theme, Theme::dark);
  EXPECT_DOUBLE_EQ(loadSettings().scale, 1.1);
}

TEST_F(HandingOver, WhatCouldNotBeKeptIsKeptOnceItCanBe) {
  open();
  const Path inTheWay = configFolder() / "settings.json";
  remove(inTheWay);
  create_directories(inTheWay);
  press("ctrl+equal");
  work().edit(sceneOf("size 7x3"));
  work().store();
  EXPECT_TRUE(work().messages.notice.english().starts_with("Settings are not being kept"));
  remove(inTheWay);
  work().store();
  EXPECT_DOUBLE_EQ(loadSettings().scale, 1.1);
  EXPECT_EQ(loadLastScene().width, 7);
}

TEST_F(HandingOver, ASceneOrLessonAsksForItsImage) {
  open();
  const Path image = home.write("found.pgm", "P2 3 1 255 1 2 3");
  drop(home.write("s.toml", "image = 'photos/cat.png'\nblock = '2x1'\n"));
  EXPECT_TRUE(shows("needs the image cat.png"));
  drop(home.write("cut.png", "\x89PNG\r\n\x1a\n"));
  EXPECT_TRUE(shows("cut.png"));
  press("Escape");
  click("dialog.accept");
  enter("file.name", utf8(image));
  EXPECT_TRUE(work().messages.dialogs.empty());
  EXPECT_EQ(scene(), sceneFrom("block=2x1 image=" + utf8(image)));

  work().store();
  rename(image, home / "moved.pgm");
  open(WindowRequest());
  EXPECT_TRUE(shows("needs the image found.pgm"));
  drop(home / "moved.pgm");
  EXPECT_EQ(scene(), sceneFrom("block=2x1 image=" + utf8(home / "moved.pgm")));

  drop(home.write("l.toml", "title = 'Mine'\n[[step]]\ntext = 'Look'\nscene = { image = 'gone.png' }\n"));
  drop(home / "moved.pgm");
  EXPECT_TRUE(work().messages.dialogs.empty() && work().course.lesson && shows("Look"));
  EXPECT_EQ(scene().width, 3);
}

TEST_F(HandingOver, OwnWorkComesBackWhole) {
  open("grid=floor image=" + utf8(home.write("p.pgm", "P2 3 1 255 1 2 3")));
  press("h");
  const Scene mine = scene();
  const std::string kept = ownWorkOf(work());
  follow("#size=4x4");
  openOwnWork(work(), kept);
  EXPECT_EQ(scene(), mine);
  EXPECT_TRUE(work().layout.concealed);
}

TEST_F(HandingOver, MessagesNameNoFlagAndGoWithTheirLink) {
  open();
  drop(home.write("cut.jpg", "\xFF\xD8"));
  EXPECT_TRUE(shows("cut.jpg"));
  EXPECT_FALSE(shows("--image"));
  follow("#size=nine");
  EXPECT_TRUE(shows("This link does not open"));
  follow("#size=7x3");
  EXPECT_TRUE(work().messages.dialogs.empty());
  press("c");
  EXPECT_TRUE(work().document.compared) << "the keys are the window's again";
}

}  // namespace
}  // namespace gridlens::test
