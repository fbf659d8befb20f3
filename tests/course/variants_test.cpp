// When a test of what the lessons carry fails, run scripts/compile-lessons.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/base/assets.h"
#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "app/course/lesson_file.h"
#include "app/course/stored_run.h"
#include "app/io/timeline_json.h"
#include "tests/support/complaint.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

const std::string kTwoChoices =
    "a = 1;\nb = 2;\n// gridlens choices\n// B: b = 2;\n// or: a = 1; // again\n// A: a = 1;\n// or: a = 10;\n";

// Calls visit(source, options) for each variant of each file in this folder of the lessons, and gives their number.
template <class Visit>
std::size_t forEachVariant(const std::string& folder, Visit visit) {
  std::size_t count = 0;
  for (const Asset& file : assetsIn("lessons/" + folder)) {
    if (!file.name.ends_with(".cu")) continue;
    const SourceFile source = readSource(Path(kExampleFolder) / file.name);
    for (const CompileOptions& options : allPicks(choicesOf(source), {})) {
      SCOPED_TRACE(source.name() + variantName(source, options));
      visit(source, options);
      ++count;
    }
  }
  return count;
}

TEST(Variants, HaveTheirPicksWrittenInAndNoList) {
  const SourceFile source{"k.cu", kTwoChoices};
  EXPECT_EQ(variantOf(source, {}).text, "a = 1;\nb = 2;\n");
  const CompileOptions both{.macros = {"A=2", "OTHER=7", "B=2"}};
  EXPECT_EQ(variantOf(source, both).text, "a = 10;\na = 1; // again\n");
  EXPECT_EQ(choicesOf(source).front().line, 2);
  EXPECT_EQ(allPicks(choicesOf(source), {}).size(), 4U);
  EXPECT_NE(complaintOf([&] { variantOf(source, {.macros = {"A=3"}}); }).find("1 to 2"), std::string::npos);
}

TEST(Variants, ABadListIsNamedWithItsLine) {
  for (const char* line : {"// C: c = 3;", "// C: = 2", "// C: ;", "// A: b", "// c: b", "int c;", "// or:"}) {
    const std::string complaint = complaintOf([&] { choicesOf({"k.cu", kTwoChoices + line}); });
    EXPECT_TRUE(complaint.starts_with("k.cu, line 8")) << line << ": " << complaint;
  }
}

TEST(Variants, OfAnAuthorsOwnFileAreCompiled) {
  if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  const Scratch folder;
  const std::string file =
      utf8(folder.write("k.cu",
                        "__global__ void k(int* out) { out[threadIdx.x] = 1; }\r\n"
                        "// gridlens choices\r\n// INDEX: [threadIdx.x]\r\n// or: [threadIdx.x + 1]\r\n"));
  EXPECT_EQ(runGridlens({"report", file, "--size", "8x1", "--block", "8"}).status, 0);
  EXPECT_EQ(runGridlens({"report", file, "--size", "8x1", "--block", "8", "-D", "INDEX=2"}).status, 1);
}

TEST(Variants, AllGoIntoAPublishedLesson) {
  const Scratch folder;
  const Path lesson = folder.write("week.toml", R"([[step]]
choices = ["LOAD", "FIRST", "SECOND"]
make = "clean"
[step.scene]
kernel = "examples:/lessons/kernels/tiled.cu"
reference = "examples:/lessons/kernels/product.cu"
size = "16x16"
block = "8x8"
define-macro = "LOAD=2"
[[step]]
program = "copies.cu"
scene = { define-macro = "BACK=2" })");
  const std::string published = utf8(folder / "week.gridlens");
  ASSERT_EQ(runGridlens({"export", utf8(lesson), "-o", published}).err, "");
  const auto report = [&](const char* picks) { return runGridlens({"report", published, "-D", picks}); };
  EXPECT_NE(report("FIRST=1").out.find("256 elements of C differ"), std::string::npos);
  EXPECT_NE(report("LOAD=1,SECOND=2").out.find("128 elements of C differ"), std::string::npos);
  EXPECT_EQ(report("LOAD=1").status, 0);
  EXPECT_EQ(report("OTHER=1").status, 2);
  const Lesson opened = loadLesson(folder / "week.gridlens");
  EXPECT_EQ(opened.steps.at(0).choices.size(), 3U);
  EXPECT_EQ(storedRun(opened.steps.at(1).program, opened.steps.at(1).scene.kernel().compile).printed,
            "2 4 0 0 0 0 0 0 ");
}

TEST(LessonKernels, CarryThePtxOfEachVariantAsItIsNow) {
  const std::size_t variants = forEachVariant("kernels/", [](const SourceFile& source, const CompileOptions& options) {
    std::string quoted;
    for (const std::string_view line : split(carriedFor(source.path, options, ".ptx"), '\n')) {
      if (line.starts_with("//> ")) quoted.append(line.substr(4)).push_back('\n');
    }
    EXPECT_EQ(quoted, variantOf(source, options).text);
  });
  EXPECT_EQ(variants, assetsIn("generated/lessons/kernels/").size());
}

class StoredRuns : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(In, StoredRuns, testing::Values("en", "zh"), [](const auto& test) { return test.param; });

TEST_P(StoredRuns, AreWhatRunGivesToday) {
  if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  const Scratch folder;
  const std::string language = GetParam();
  const std::size_t variants =
      forEachVariant("programs/", [&](const SourceFile& source, const CompileOptions& options) {
        const Path file = folder.write(source.name(), variantOf(source, options).text);
        const Outcome run = runGridlens({"run", utf8(file), "--lang", language, "--json", utf8(folder / "run.json")});
        EXPECT_EQ(run.out, carriedFor(source.path, options, ".txt")) << run.err;
        // The sectors that a host pointer touches depend on where the stack lies.
        const auto shown = [](std::string_view report) { return report.substr(0, report.find("\"launches\"")); };
        EXPECT_EQ(shown(readTextFile(folder / "run.json")),
                  shown(carriedFor(source.path, options, "." + language + ".json")));
        EXPECT_EQ(timelineJson(storedRun(source.path, options).timeline),
                  nlohmann::ordered_json::parse(readTextFile(folder / "run.json")).at("timeline"));
      });
  EXPECT_EQ(variants * 3, assetsIn("generated/lessons/programs/").size());
}

}  // namespace
}  // namespace gridlens::test
