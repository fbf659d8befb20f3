#include "app/course/lesson_file.h"

#include <gtest/gtest.h>

#include "app/base/files.h"
#include "tests/course/launched.h"
#include "tests/support/complaint.h"
#include "tests/support/scratch.h"

namespace gridlens::test {
namespace {

const std::string kStart = "format = 1\ntitle = 'Mine'\n[[step]]\n";

std::string complaintAbout(const std::string& text) {
  return complaintOf([&] { parseLesson(text, "mine.toml"); });
}

TEST(LessonFile, TextIsOneStringOrOneForEachLanguage) {
  const Lesson lesson = parseLesson(kStart + "text.zh = '你好'\ntext.en = 'Hello'\nhint.zh = '提示'", "mine.toml");
  const Language& chinese = *Language::find("zh");
  EXPECT_EQ(lesson.id, "mine");
  EXPECT_EQ(lesson.title.in(chinese), "Mine");
  EXPECT_EQ(lesson.steps[0].text.in(chinese), "你好");
  EXPECT_EQ(lesson.steps[0].text.in(Language::english()), "Hello");
  EXPECT_EQ(lesson.steps[0].hint.in(Language::english()), "提示");
}

TEST(LessonFile, HasUpToAThousandSteps) {
  std::string text = "format = 1\n";
  for (int i = 0; i < 1000; ++i) text += "[[step]]\ntext = 'a'\n";
  EXPECT_EQ(complaintAbout(text), "accepted");
  EXPECT_NE(complaintAbout(text + "[[step]]\ntext = 'a'\n").find("up to 1000 steps"), std::string::npos);
}

TEST(LessonFile, ErrorsNameTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"txet = 'a'", "text"},
      {"text = 3", "text"},
      {"text = 'open", ""},
      {"views = ['covrage']", "coverage"},
      {"views = []", "view"},
      {"controls = ['colour']", "colour"},
      {"hide = 'yes'", "true"},
      {"scene = { size = '0x5' }", "size"},
      {"scene = { gaurd = 'x' }", "guard"},
      {"scene = 3", "scene"},
      {"predict = 'thraeds'", "threads"},
      {"predict = []", "predict"},
      {"predict = 'index'", "about"},
      {"about = { index = 1 }", "predict"},
      {"select = { pixel = [9, 0] }", "no such"},
      {"select = { pixel = [1] }", "pixel"},
      {"select = { pixel = [-1, 0] }", "pixel"},
      {"click = { block = [3, 0], thread = [0, 0] }", "no such"},
      {"click = { block = [0, 0] }", "thread"},
      {"click = 'somewhere'", "idle-right"},
      {"make = 'clean'\ncontrols = []", "control"},
      {"make = 'clean'\npredict = 'threads'", "one task"},
      {"at-most = { blocks = 2 }", "make"},
      {"at-least = { blocks = 2 }", "make"},
      {"without = 'rase'\nmake = 'clean'", "race"},
      {"options = ['a', 'b']", "answer"},
      {"options = ['a']\nanswer = 1", "two"},
      {"answer = 3\noptions = ['a', 'b']", "1 to 2"},
      {"answer = ' '", "empty"},
      {"answer = true", "quotes"},
      {"sliders = { n = [1, 9] }", "kernel"},
      {"sliders = { n = [1, 9] }\nscene = { kernel = 'k.cu', arg = 'n=10' }", "between"},
      {"choices = 'TILE'", "gridlens choices"},
      {"choices = 'TIEL'\nscene = { kernel = 'examples:/lessons/kernels/transpose.cu' }", "TILE"},
      {"watch = 'loads'", "whole launch"},
      {"program = '/etc/main.cu'", "no such"},
      {"predict = 'threads'\nprogram = 'copies.cu'", "no launch"},
      {"at-most = { x = 2 }\nmake = 'clean'", "whole launch"}};
  for (const auto& [line, cause] : cases) {
    const std::string complaint = complaintAbout(kStart + line);
    EXPECT_TRUE(complaint.starts_with("mine.toml")) << complaint;
    EXPECT_NE(complaint.substr(0, 20).find('4'), std::string::npos) << complaint;
    EXPECT_NE(complaint.find(cause), std::string::npos) << complaint;
  }
  EXPECT_NE(complaintAbout("format = 2\n[[step]]").find("format"), std::string::npos);
  EXPECT_NE(complaintAbout("format = 1").find("[[step]]"), std::string::npos);
}

TEST(LessonFile, TheManualsExampleIsALesson) {
  const std::string manual = readTextFile(sourceFolder() / "docs/lessons.md");
  const std::size_t start = manual.find("format = 1");
  EXPECT_EQ(parseLesson(manual.substr(start, manual.find("```", start) - start), "example.toml").steps.size(), 2U);
}

TEST(FindLesson, TakesAnIdANumberOrAFile) {
  const Scratch folder;
  EXPECT_EQ(findLesson("2").id, "one-dimension");
  EXPECT_EQ(findLesson("Round_Up").id, "round-up");
  EXPECT_EQ(findLesson(utf8(folder.write("第一讲.toml", kStart))).id, "第一讲");
  EXPECT_THROW(findLesson("pich"), BadInput);
  EXPECT_THROW(findLesson(utf8(folder / "absent.toml")), BadInput);
}

TEST(AppendStep, StartsALessonAndKeepsTheSceneAndTheWords) {
  const Scratch folder;
  const Scene scene = sceneWith({{"size", "3x1"}, {"pixels", "1,2,3"}, {"guard", "none"}, {"pitch", "4"}});
  const std::string words = "a \"quote\", ''' and \\\n[[step]]\n中文";
  appendStep(folder / "new.toml", {scene, words, {"memory"}, Point{2, 0}});
  const Lesson lesson = loadLesson(folder / "new.toml");
  ASSERT_EQ(lesson.steps.size(), 1U);
  EXPECT_EQ(lesson.steps[0].scene, scene);
  EXPECT_EQ(lesson.steps[0].text.in(Language::english()), words);
  EXPECT_EQ(lesson.steps[0].views, std::vector<std::string>{"memory"});
  EXPECT_EQ(std::get<Point>(lesson.steps[0].selection.value()), (Point{2, 0}));
}

TEST(AppendStep, LeavesTheLecturersBytesAsTheyWere) {
  const Scratch folder;
  const std::string mine = "\xEF\xBB\xBF# week 3\r\nformat = 1\r\n[[step]]\r\ntext   = 'mine'  # no final newline";
  const Path file = folder.write("mine.toml", mine);
  EXPECT_EQ(appendStep(file, {}).steps.size(), 2U);
  EXPECT_TRUE(readFile(file, 1 << 20).starts_with(mine + "\r\n"));
}

TEST(AppendStep, LeavesAGbkLessonAsItIs) {
  const Scratch folder;
  const std::string gbk = "[[step]]\ntext = '\xCF\xDF\xB3\xCC\xCD\xF8\xB8\xF1\xB5\xC4\xB4\xF3\xD0\xA1'\n";
  const Path file = folder.write("a.toml", gbk);
  EXPECT_EQ(loadLesson(file).steps.at(0).text.in(Language::english()), "线程网格的大小");
  EXPECT_THROW(appendStep(file, {{}, "线程"}), BadInput);
  EXPECT_EQ(readFile(file, 1 << 20), gbk);
}

TEST(AppendStep, RefusesAFileThatIsNoLesson) {
  const Scratch folder;
  for (const char* other : {"format = 1\nsize = '5x2'\n", "shopping list", "format = 1\nstep = [{text = 'a'}]\n"}) {
    const Path file = folder.write("other.toml", other);
    EXPECT_THROW(appendStep(file, {}), BadInput);
    EXPECT_EQ(readTextFile(file), other);
  }
}

}  // namespace
}  // namespace gridlens::test
