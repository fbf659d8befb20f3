#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/course/lesson_file.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

using nlohmann::json;

TEST(LessonsCommand, ListsLessonsThatReportOpens) {
  const json lessons = json::parse(runGridlens({"lessons", "--json"}).out);
  ASSERT_EQ(lessons.size(), builtInLessons().size());
  EXPECT_EQ(lessons.at(12).at("chapter"), "Which block size?");
  for (const json& lesson : lessons) {
    const Outcome report = runGridlens({"report", "--engine", "cpu", "--lesson", lesson.at("id")});
    EXPECT_NE(report.out.find("result="), std::string::npos) << report.err;
  }
  EXPECT_NE(runGridlens({"lessons", "--lang", "zh"}).out.find("行跨度"), std::string::npos);
}

TEST(LessonsCommand, DescribesAFileWithoutItsAnswers) {
  const Scratch folder;
  const std::string file =
      utf8(folder.write("week3.toml",
                        "title = 'Week 3'\n[[step]]\nquestion = 'Which?'\noptions = ['a', {zh = '乙'}]\nanswer = 2\n"
                        "[[step]]\nanswer = 'secret'\n[[step]]\npredict = 'idle'"));
  const Outcome described = runGridlens({"lessons", "--json", "--lesson", file});
  const json lesson = json::parse(described.out).at(0);
  EXPECT_EQ(lesson.at("id"), "week3");
  EXPECT_EQ(lesson.at("title"), "Week 3");
  EXPECT_EQ(lesson.at("steps"), 3);
  EXPECT_EQ(lesson.at("step_list").at(0).at("options"), json::array({"a", "乙"}));
  EXPECT_EQ(lesson.at("step_list").at(1).at("task"), "answer");
  EXPECT_EQ(lesson.at("step_list").at(2).at("quantities"), json::array({"idle"}));
  EXPECT_EQ(described.out.find("secret"), std::string::npos);

  EXPECT_EQ(runGridlens({"lessons", "--lesson", file, "--sheet", utf8(folder / "mine.csv")}).status, 0);
  EXPECT_NE(readTextFile(folder / "mine.csv").find("Week 3,1,,Which?,open,0,,"), std::string::npos);
  EXPECT_EQ(runGridlens({"lessons", "--lesson", file, "--sheet", file}).status, 2);
  const Outcome broken =
      runGridlens({"lessons", "--json", "--lesson", utf8(folder.write("a.toml", "[[step]]\nansver = 1"))});
  EXPECT_EQ(broken.status, 2);
  EXPECT_NE(broken.err.find("line 2"), std::string::npos) << broken.err;
}

TEST(LessonsCommand, WritesOneSheetForTheCourseInTheStudentsLanguage) {
  const Scratch folder;
  const Path file = folder / "all.csv";
  EXPECT_EQ(runGridlens({"lessons", "--lang", "zh", "--name", "王芳", "--sheet", utf8(file)}).status, 0);
  const std::string sheet = readTextFile(file);
  EXPECT_TRUE(sheet.starts_with("课程,步骤,")) << sheet.substr(0, 80);
  for (const Lesson& lesson : builtInLessons())
    EXPECT_NE(sheet.find(",未作答," + lesson.id + ",王芳,20"), std::string::npos) << lesson.id;
  EXPECT_EQ(runGridlens({"lessons", "--lang", "zh", "--lesson", "pitch", "--sheet", utf8(file)}).status, 0);
  EXPECT_TRUE(readTextFile(file).starts_with("lesson,step,title,question,status,tries,answers,"));
}

TEST(LessonFlag, GivesTheFirstSceneWithFlagsOnTop) {
  EXPECT_TRUE(runGridlens({"report", "--lesson", "five-faults"}).out.starts_with("9x5, grid=2x2, result=FAIL"));
  EXPECT_EQ(runGridlens({"report", "--grid", "ceil", "--lesson", "five-faults"}).status, 0);
}

TEST(LessonFlag, NamesWhatIsWrong) {
  const Scratch folder;
  const Outcome broken =
      runGridlens({"report", "--lesson", utf8(folder.write("a.toml", "[[step]]\n\nviews = ['map']"))});
  EXPECT_EQ(broken.status, 2);
  EXPECT_NE(broken.err.find("a.toml, line 3"), std::string::npos) << broken.err;
  EXPECT_NE(runGridlens({"report", "--lesson", "pich"}).err.find("pitch"), std::string::npos);
}

TEST(SweepFlag, FindsTheFaultThatTheScenesOwnSizeHides) {
  const Outcome text = runGridlens({"report", "--size", "8x4", "--grid", "2x2", "--sweep", "10x3"});
  EXPECT_EQ(text.status, 1);
  EXPECT_TRUE(text.out.starts_with("8x4, grid=2x2, result=PASS"));
  EXPECT_NE(text.out.find("breaks it is 9x1"), std::string::npos) << text.out;

  const json sweep = json::parse(runGridlens({"report", "--guard", "x", "--sweep", "3x2", "--json"}).out).at("sweep");
  EXPECT_EQ(sweep, json::parse(R"({"up_to": [3, 2], "clean": 3, "lucky": 3, "fails": 0, "first_broken": [1, 1],
                                   "first_failing": null, "rows": ["???", "..."]})"));
  EXPECT_EQ(runGridlens({"report", "--sweep", "8x8"}).status, 0);
  EXPECT_EQ(runGridlens({"report", "--sweep", "0x8"}).status, 2);
}

}  // namespace
}  // namespace gridlens::test
