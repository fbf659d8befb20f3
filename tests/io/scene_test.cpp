#include <gtest/gtest.h>

#include "app/base/files.h"
#include "app/io/scene_file.h"
#include "app/model/input.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

using namespace std::string_literals;

const std::string kPicture = "P2 3 2 255 1 2 3 4 5 6\n";

Scene with(const std::vector<Option>& options, const Scene& base = {}) { return applyOptions(base, options); }

TEST(Options, TakeSizesAsPeopleTypeThem) {
  for (const char* size : {"7x3", "7X3", "7×3", "7*3", "7,3", " 7 x 3 ", "(7, 3)", "７，３"}) {
    EXPECT_EQ(with({{"size", size}}), sceneOf("size 7x3")) << size;
  }
  EXPECT_EQ(sceneOf("size 7x3").width, 7);
  EXPECT_EQ(sceneOf("block 256").block, (Dim3{256, 1, 1}));
  EXPECT_EQ(sceneOf("grid 2x3x4").grid(), (Dim3{2, 3, 4}));
  EXPECT_EQ(sceneOf("index Block_Width").index, Index::blockWidth);
}

TEST(Options, NameTheFlagAndTheCause) {
  for (const auto& [options, words] :
       std::vector<std::pair<std::string, std::string>>{{"size 0x5", "--size: \"0\" is not a whole number from 1"},
                                                        {"size 9", "write 9x1"},
                                                        {"size 9x", "--size"},
                                                        {"size -9x5", "\"-9\""},
                                                        {"size 9.5x5", "--size"},
                                                        {"size 2147483648x1", "2147483647"},
                                                        {"block 4294967296", "4294967295"},
                                                        {"block 4x0", "--block"},
                                                        {"block 1x2x3x4", "one to three"},
                                                        {"grid flor", "Did you mean \"floor\"?"},
                                                        {"grid 99999999999999999999", "--grid"},
                                                        {"threshold 256", "0 to 255"},
                                                        {"threshold -1", "0 to 255"},
                                                        {"guard bth", "Did you mean \"both\"?"},
                                                        {"lang fr", "en, zh"},
                                                        {"size 2x1 pixels 1,256", "\"256\""},
                                                        {"pixels 1,2", "9x5 needs 45 values, not 2"},
                                                        {"image missing.png", "missing.png: there is no such file"}}) {
    EXPECT_CONTAINS(complaintOf([&text = options] { sceneOf(text); }), words);
  }
}

TEST(Options, LaterOnesWinAndTheInputSeesTheFinalSize) {
  const Scratch folder;
  const std::string picture = folder.write("a.pgm", kPicture);
  EXPECT_EQ(sceneOf("guard x grid 2 guard both grid ceil"), Scene());
  EXPECT_EQ(inputImage(sceneOf("pixels 1,2 size 4x4 size 1x2")), (Image{1, 2, {1, 2}}));
  EXPECT_EQ(inputImage(with({{"image", picture}})), (Image{3, 2, {1, 2, 3, 4, 5, 6}}));
  const Image cropped{2, 3, {1, 2, 4, 5, 0, 0}};
  EXPECT_EQ(inputImage(with({{"size", "2x3"}, {"image", picture}})), cropped);
  EXPECT_EQ(inputImage(with({{"image", picture}, {"size", "2x3"}})), cropped);
  EXPECT_EQ(with({{"pixels", "1"}, {"image", picture}, {"input", "rings"}}), sceneOf("input rings"));
}

TEST(Options, MakeACommandLineForTheShell) {
  EXPECT_EQ(commandLineOf({}), "gridlens");
  EXPECT_EQ(commandLineOf(sceneOf("grid floor size 5x2")), "gridlens --size 5x2 --grid floor");
  const Scratch folder;
  EXPECT_CONTAINS(commandLineOf(with({{"image", folder.write("it's $a.pgm", kPicture)}})), "it'\\''s $a.pgm'");
}

Scene anyScene(RandomScenes& random, const Scratch& folder) {
  Scene scene = random.next();
  scene.engine = random.any<EngineChoice>();
  scene.language = std::array{"", "en", "zh"}[random.between(0, 2)];
  if (random.oneIn(8)) scene.setGrid(GridRule::byHand, {UINT32_MAX, 0, 1});
  if (random.oneIn(3)) return withTypedPixels(scene, {}, std::vector<std::uint8_t>(3, random.between(0, 255)));
  if (random.oneIn(2)) return scene;
  const char* name = std::array{"a.pgm", "scenes/12", "图片/\"it's\" #1\n.pgm"}[random.between(0, 2)];
  std::vector<Option> options{{"image", folder.write(name, kPicture)}};
  if (random.oneIn(2)) options.push_back({"size", "9x5"});
  return with(options, scene);
}

TEST(SceneFile, AnySceneComesBackFromAFileAndFromItsOptions) {
  const Scratch folder;
  const Path file = folder.write("scenes/scene.toml", "");
  RandomScenes random(5);
  for (int i = 0; i < 200; ++i) {
    const Scene scene = anyScene(random, folder);
    const Scene base = anyScene(random, folder);
    saveScene(scene, file);
    ASSERT_EQ(loadScene(file), scene) << readTextFile(file);
    ASSERT_EQ(with(optionsOf(scene, base), base), scene) << commandLineOf(scene);
  }
}

TEST(SceneFile, IsShortAndSavesTypedPixelsAtTheScenesSize) {
  const Scratch folder;
  saveScene(with({{"size", "3x1"}}, sceneOf("size 2x2 pixels 1,2,3,4 threshold 2")), folder / "a.toml");
  EXPECT_EQ(readTextFile(folder / "a.toml"),
            "format = 1\nsize = \"3x1\"\nblock = \"4x2\"\nthreshold = 2\npixels = [\n  1, 2, 0,\n]\n");
}

TEST(SceneFile, MovesWithItsImage) {
  const Scratch folder;
  saveScene(with({{"image", folder.write("old/pictures/a.pgm", kPicture)}}), folder / "old/a.toml");
  rename(folder / "old", folder / "new");
  EXPECT_EQ(loadScene(folder / "new/a.toml").width, 3);
  EXPECT_EQ(loadScene(folder.write("new/windows.toml", "image = 'pictures\\a.pgm'")).width, 3);
}

std::string asUtf16(const std::string& ascii, bool bigEndian) {
  std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : ascii) bytes += bigEndian ? "\0"s + letter : letter + "\0"s;
  return bytes;
}

TEST(SceneFile, ReadsFilesAsPeopleSaveThem) {
  const Scratch folder;
  const std::string plain = "format = 1\nsize = \"2x2\"\nblock = 4\ngrid = \"floor\"\npixels = [1, 2, 3, 4]\n";
  for (const std::string& text :
       {plain, "\xEF\xBB\xBF" + plain, replaceAll(plain, "\n", "\r\n"), asUtf16(replaceAll(plain, "\n", "\r\n"), false),
        asUtf16(plain, true), "# \xCD\xF8\xB8\xF1\n" + plain,
        "PIXELS = '1 2 3 4'\nSize = [2, 2] # 注释\nBlock = [4]\nGRID = 'Floor'"s,
        "size = '2×2'\nblock = '4'\ngrid = 'floor'\npixels = [[1, 2], [3, 4]]"s}) {
    EXPECT_EQ(loadScene(folder.write("a.toml", text)), sceneOf("size 2x2 block 4 grid floor pixels 1,2,3,4")) << text;
  }
}

TEST(SceneFile, APathThatAGuessGarblesSaysToSaveAsUtf8) {
  const Scratch folder;
  folder.write("网格.cu", "");
  try {
    // Either outcome is right: the guess may be.
    EXPECT_EQ(loadScene(folder.write("a.toml", "kernel = '\xCD\xF8\xB8\xF1.cu'")).kernel().file, folder / "网格.cu");
  } catch (const BadInput& error) {
    EXPECT_NE(error.message().english().find("Save it as UTF-8"), std::string::npos) << error.message().english();
  }
}

TEST(SceneFile, ErrorsGiveTheLineAndTheCause) {
  const Scratch folder;
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"blokc = 4", "Did you mean \"block\"?"},
           {"size = 9x5", "Text needs quotes"},
           {"size = “9x5”", "plain quotes"},
           {"image = \"C:\\photos\\a.png\"", "single quotes"},
           {"size = [9, 0]", "size: \"0\" is not"},
           {"size\u00A0= '9x5'", "plain spaces"},
           {"size = true", "must be text"},
           {"threshold = 1.5", "whole number"},
           {"Guard = 'y'", "given twice"},
           {"[scene]", "Unknown key"},
           {"format = 2\nnew_key = 1", "format 2, but this gridlens reads up to format 1"},
           {"format = 'one'", "format = 1"},
           {"pixels = [1, 2]", "needs 45 values"},
           {"image = 'gone.png'", "no such file"}}) {
    const Path file = folder.write("a.toml", "guard = 'x'\n\n" + line + "\n");
    const std::string complaint = complaintOf([&] { loadScene(file); });
    EXPECT_CONTAINS(complaint, "a.toml, line 3: ");
    EXPECT_CONTAINS(complaint, words);
  }
  EXPECT_CONTAINS(complaintOf([&] { loadScene(folder.write("a.toml", "")); }), "holds no scene");
  EXPECT_CONTAINS(complaintOf([&] { loadScene(folder.path()); }), "a folder");
}

TEST(SceneFile, ASaveThatFailsLeavesTheOldFile) {
  const Scratch folder;
  const Path file = folder.write("a.toml", "old");
  EXPECT_THROW(saveScene(with({{"size", "4096x4096"}}, sceneOf("size 1x1 pixels 7")), file), BadInput);
  EXPECT_EQ(readTextFile(file), "old");
}

}  // namespace
}  // namespace gridlens::test
