#include "app/ui/sharing.h"

#include <imgui.h>

#include "app/base/files.h"
#include "app/io/scene_file.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class WindowSharing : public WindowTest {
 protected:
  void openPage(const std::string& link) {
    create_directories(home / "site/week3");
    writeFile(home / "site/week3/a.gridlens",
              readTextFile(sourceFolder() / "tests/kernel/published/format-1.gridlens"));
    open({.link = link, .page = WebPage{"https://example.edu/g/", canonical(home / "site")}});
  }
};

TEST_F(WindowSharing, ALinkOpensAndComesBackTheSame) {
  openPage("");
  for (const std::string fragment : {"size=20x7&grid=floor&view=launch,flat-id", "lesson=round-up&step=2", "puzzle=7",
                                     "example=blur&block=4x4&view=warps", "file=week3/a.gridlens&grid=ceil&embed=1", "",
                                     "view=sectors,memory&lang=zh"}) {
    openLink(work(), "#" + fragment);
    settle();
    EXPECT_TRUE(work().messages.dialogs.empty()) << fragment;
    EXPECT_EQ(currentFragment(work()), fragment);
  }
  EXPECT_EQ(work().language().code, "zh");
}

TEST_F(WindowSharing, ABadLinkGivesAMessageAndTheDefaultScene) {
  for (const auto& [link, words] : {std::pair{"#size=20x7&guard=bth", "bth"},
                                    {"#size=20x7&view=lunch", "launch"},
                                    {"#file=b.gridlens", "no such file"},
                                    {"#lesson=warps&size=3x3", "its own scene"}}) {
    openPage(link);
    EXPECT_TRUE(shows("This link does not open"));
    EXPECT_TRUE(shows(words)) << link;
    EXPECT_EQ(scene(), Scene());
  }
}

TEST_F(WindowSharing, CopyLinkAsksForTheSiteOnce) {
  open("size=5x2 grid=floor");
  press("ctrl+shift+l");
  enter("entry", "https://example.edu/g/#old");
  EXPECT_STREQ(ImGui::GetClipboardText(), "https://example.edu/g/#size=5x2&grid=floor");
  work().store();
  open("size=6x2");
  press("ctrl+shift+l");
  EXPECT_STREQ(ImGui::GetClipboardText(), "https://example.edu/g/#size=6x2");
}

TEST_F(WindowSharing, PublishesTheSceneAndOpensIt) {
  open({.link = "#example=blur&block=4x4"});
  press("ctrl+shift+e");
  type(utf8(home / "mine"));
  press("Return");
  openLink(work(), "");
  drop(home / "mine.gridlens");
  EXPECT_EQ(scene().block, (Dim3{4, 4, 1}));
  EXPECT_EQ(work().result()->scene().codeFile(), canonical(home / "mine.gridlens") / "blur.cu");
  EXPECT_EQ(currentFragment(work()), std::nullopt);
}

}  // namespace
}  // namespace gridlens::test
