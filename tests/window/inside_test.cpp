#include "app/io/kernel_options.h"
#include "tests/window/window_fixture.h"

namespace gridlens::test {
namespace {

class InsideABlock : public WindowTest {
 protected:
  void show(const Scene& example) {
    work().edit(example);
    window->frame();
    settle();
  }
};

TEST_F(InsideABlock, TabsAppearOnlyWhereThereIsSomethingToShow) {
  open();
  EXPECT_FALSE(shows("Lanes"));
  show(exampleScene("blur"));
  EXPECT_TRUE(shows("Lanes"));
  EXPECT_FALSE(shows("Banks"));
  show(exampleScene("reduction"));
  EXPECT_TRUE(shows("Banks"));
  EXPECT_FALSE(shows("nothing to do"));
}

TEST_F(InsideABlock, AProductStepsFromBarrierToBarrierAndFromLineToLine) {
  open();
  show(exampleScene("matrix-product"));
  click("tab.shared");
  EXPECT_TRUE(shows("The threads read A[], B[] and write a[], b[]."));
  click("inside-next");
  EXPECT_TRUE(shows("phase 2 of 7"));
  press("bracketright bracketright bracketleft");
  EXPECT_TRUE(shows("phase 3 of 7"));
  click("inside.block.next");
  EXPECT_TRUE(shows("block (1, 0) · thread (0, 0)"));
  click("line-next");
  EXPECT_TRUE(shows("phase 4 of 7"));
  EXPECT_EQ(work().selection.inside.line, 18);
}

TEST_F(InsideABlock, ShowMeOpensTheConflictAndCompareSetsThePaddedTileBesideIt) {
  open("", {1600, 900});
  show(exampleScene("transpose-tiled"));
  click("first-fault");
  EXPECT_TRUE(shows("it takes 32 passes"));
  press("c");
  click("entry");
  click("entry.1");
  EXPECT_TRUE(work().result()->analysis.clean());
  EXPECT_TRUE(shows("tile[32][32]"));
  EXPECT_TRUE(shows("tile[32][33]"));
  EXPECT_TRUE(shows("No bank conflict"));
}

TEST_F(InsideABlock, NoViewIsCrowdedInEitherLanguage) {
  open();
  for (const char* example : {"matrix-product", "reduction", "transpose-tiled"}) {
    show(exampleScene(example));
    for (const std::string view : {"shared", "banks"}) {
      for (const char* language : {"en", "zh"}) {
        work().layout.mainTab = view;
        work().languageOverride = language;
        window->frame();
        settle();
        EXPECT_EQ(layoutFaults(), "") << example << ' ' << view << ' ' << language;
      }
    }
  }
}

}  // namespace
}  // namespace gridlens::test
