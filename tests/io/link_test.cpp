#include "app/io/link.h"

#include <gtest/gtest.h>

#include "app/io/kernel_options.h"
#include "app/model/limits.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

Scene sceneAt(std::string_view text) { return gridlens::sceneOf(parseLink(text)); }

std::string linkComplaint(std::string_view text) {
  return complaintOf([&] { sceneAt(text); });
}

// Links are on course sites for years. Each of these must keep its meaning.
TEST(Links, KeepTheirFormat) {
  const std::vector<std::pair<std::string, Link>> pinned{
      {"", {}},
      {"size=9x5&block=4x2&grid=floor", {.options = {{"size", "9x5"}, {"block", "4x2"}, {"grid", "floor"}}}},
      {"lesson=round-up&step=2&lang=zh", {.lesson = "round-up", .step = 2, .language = "zh"}},
      {"grid=floor&hide=1", {.options = {{"grid", "floor"}}, .hide = true}},
      {"puzzle=41&embed=1", {.puzzle = 41, .embed = true}},
      {"embed=1&code=eJyr-_A", {.embed = true, .code = "eJyr-_A"}},
      {"example=blur&arg=width=n%2B1&view=warps,memory",
       {.example = "blur", .options = {{"arg", "width=n+1"}}, .views = {"warps", "memory"}}},
      {"file=week%203/%E6%A8%A1%E7%B3%8A.gridlens&block=8x4",
       {.file = "week 3/模糊.gridlens", .options = {{"block", "8x4"}}}}};
  for (const auto& [fragment, link] : pinned) {
    EXPECT_EQ(fragmentOf(link), fragment);
    for (const std::string start : {"", "#", "https://example.edu/a/index.html?x=1#"})
      EXPECT_EQ(parseLink(start + fragment), link) << start << fragment;
  }
  EXPECT_EQ(fragmentOf(linkTo(sceneOf("size 5x2 grid floor guard x engine cpu"))), "size=5x2&grid=floor&guard=x");
  EXPECT_EQ(sceneAt("size=2x2&pixels=1,2,3,4&threshold=3"), sceneOf("size 2x2 pixels 1,2,3,4 threshold 3"));
}

TEST(Links, OpenAsPeoplePasteThem) {
  for (const char* text : {" #size=7x3&grid=floor\r\n", "#size=7x3&amp;grid=floor", "#SIZE=7%C3%973&&Grid=Floor&",
                           "#size=７×３&grid=floor", "file:///C:/site/index.html#size=1x1&grid=floor&size=7x3"})
    EXPECT_EQ(sceneAt(text), sceneOf("size 7x3 grid floor")) << text;
  EXPECT_EQ(parseLink("https://example.edu/gridlens/?from=mail"), Link());
}

TEST(Links, BringBackEveryScene) {
  RandomScenes scenes(16);
  for (int i = 0; i < 300; ++i) {
    const Scene scene = i % 3 == 0 ? scenes.nextVolume() : scenes.next();
    EXPECT_EQ(sceneAt(fragmentOf(linkTo(scene))), scene) << commandLineOf(scene);
  }
  const std::vector<Option> changes{{"block", "3x5"}, {"allow", "race"}, {"arg", "a=2*n&1,b=#%"}, {"shared", "64"}};
  for (const std::string& name : exampleNames()) {
    EXPECT_EQ(linkTo(exampleScene(name)), Link{.example = name});
    const Scene changed = applyOptions(exampleScene(name), changes);
    EXPECT_EQ(sceneAt(fragmentOf(linkTo(changed))), changed) << name;
  }
}

TEST(Links, NameNoFileHostOrCompiler) {
  const Scratch folder;
  const std::string image = utf8(folder.write("a.pgm", "P2 1 1 255 7"));
  for (const std::string& part : std::vector<std::string>{
           "image=" + image, "IMAGE=examples:/blur.cu", "kernel=a.cu", "kernel=examples:/../a.cu", "reference=/a.cu",
           "include_path=/", "define-macro=A=1", "std=c%2B%2B17", "constexpr=relaxed"})
    EXPECT_CONTAINS(linkComplaint("example=blur&" + part), "A link cannot name a file or need a compiler");
  for (const std::string address : {"/a", "//host/a", "https://host/a", "../a", "b/../../a", "%2e%2e/a", "%252e%252e/a",
                                    "%5Chost/a", "C:a", "%20//host/a", "%09/a", "a?", "b//a"})
    EXPECT_CONTAINS(linkComplaint("#file=" + address + "x.gridlens"), "is not a published file in the page's folder");
  EXPECT_CONTAINS(linkComplaint("file=a.cu"), "is not a published file");
  for (const Scene& own :
       {sceneOf("image " + image), sceneOf("kernel a.cu"), sceneOf("kernel examples:/blur.cu std c++17")})
    EXPECT_CONTAINS(complaintOf([&] { linkTo(own); }), "Publish the scene");
}

TEST(Links, SayWhatIsWrong) {
  EXPECT_CONTAINS(linkComplaint("blok=4x2"), "Did you mean \"block\"?");
  EXPECT_CONTAINS(linkComplaint("guard=bth"), "guard: \"bth\" is not one of");
  EXPECT_CONTAINS(linkComplaint("size=2x2&pixels=1"), "pixels: An image of 2x2 needs 4 values");
  EXPECT_CONTAINS(linkComplaint("size=9%x5"), "two hexadecimal digits");
  EXPECT_CONTAINS(linkComplaint("size=9%"), "two hexadecimal digits");
  EXPECT_CONTAINS(linkComplaint("entry=%FF"), "not UTF-8");
  EXPECT_CONTAINS(linkComplaint("size=99999x99999"), "too large");
  EXPECT_CONTAINS(linkComplaint("example=blur&lesson=warps"), "only one of");
  EXPECT_CONTAINS(linkComplaint("step=2"), "goes only with");
  EXPECT_CONTAINS(linkComplaint(std::string(40000, '&')), "up to 30,000 characters");
}

}  // namespace
}  // namespace gridlens::test
