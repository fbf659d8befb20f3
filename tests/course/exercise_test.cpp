#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/compile/nvcc.h"
#include "app/course/exercise.h"
#include "app/course/lesson_file.h"
#include "tests/support/run_gridlens.h"

namespace gridlens::test {
namespace {

std::vector<LessonStep> track() {
  std::vector<LessonStep> steps;
  for (const Lesson& lesson : builtInLessons())
    std::ranges::copy_if(lesson.steps, std::back_inserter(steps),
                         [](const LessonStep& step) { return step.exercise(); });
  return steps;
}

class Exercises : public testing::TestWithParam<LessonStep> {
 protected:
  void SetUp() override {
    if (findNvcc().empty()) GTEST_SKIP() << "There is no nvcc";
  }

  // "pass", or the code of the leading fault.
  std::string verdictOn(LessonStep& step, const std::string& text) const {
    const Executable built = runnerInThisProcess().build(folder.write(step.exercise()->name, text), "", {}).finish();
    const CheckedRun checked = checkExercise(step, built, runnerInThisProcess(), {}, {}).finish();
    if (!checked.expected.empty()) std::get<ExerciseTask>(step.task).code.expected = checked.expected;
    if (checked.passes) return checked.run.findings.empty() ? "pass" : "pass with a warning";
    return nameOf(checked.run.findings.at(0).code);
  }

  Outcome check(const Path& lesson, const std::string& text) const {
    return runGridlens({"exercise", "--lesson", utf8(lesson), "--step", "1", utf8(folder.write("mine.cu", text))});
  }

  Scratch folder;
};

INSTANTIATE_TEST_SUITE_P(Track, Exercises, testing::ValuesIn(track()), [](const auto& test) {
  return replaceAll(replaceAll(test.param.exercise()->name, ".cu", ""), "-", "_");
});

TEST_P(Exercises, PassTheSolutionAndFailTheStartAndUsualMistakes) {
  LessonStep step = GetParam();
  const ExerciseCode code = step.exercise()->code;
  const nlohmann::json known =
      nlohmann::json::parse(readTextFile(sourceFolder() / "tests/course/exercise_mistakes.json"))
          .at(step.exercise()->name);
  EXPECT_GE(step.exercise()->cases.size(), 3U);
  for (const LessonText& hint : step.exercise()->hints) EXPECT_TRUE(hint.byLanguage.contains("zh"));
  EXPECT_EQ(verdictOn(step, code.solution), "pass");
  EXPECT_EQ(verdictOn(step, code.start), known.at("start").get<std::string>());
  EXPECT_GE(known.at("mistakes").size(), 2U);
  for (const nlohmann::json& mistake : known.at("mistakes")) {
    const std::string text =
        replaceAll(code.solution, mistake.at("from").get<std::string>(), mistake.at("to").get<std::string>());
    EXPECT_EQ(verdictOn(step, text), mistake.at("code").get<std::string>()) << mistake;
  }
}

constexpr std::string_view kOwnExercise = R"(#include <cstdio>
#include <cstdlib>
__global__ void fill(int* out, int n) {
  int i = threadIdx.x;
#ifdef SOLUTION
  if (i < n) out[i] = i * i;  // the secret
#else
  if (i < n) out[i] = i;
#endif
}
int main(int, char** argv) {
  int n = atoi(argv[1]), host[32], *out;
  cudaMalloc(&out, n * sizeof(int));
  fill<<<1, 32>>>(out, n);
  cudaMemcpy(host, out, n * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", host[0]);
})";

TEST_F(Exercises, ArePublishedWithoutTheirSolution) {
  const Path source = folder.write("squares.cu", kOwnExercise);
  const Path lesson = folder.write("week.toml", "[[step]]\nexercise = 'squares.cu'\ncases = [2, '7']\noutput = 'out'");
  const Path published = folder / "week.gridlens";
  const Outcome exported = runGridlens({"export", "--lesson", utf8(lesson), "-o", utf8(published)});
  ASSERT_EQ(exported.status, 0) << exported.err;
  remove(source);
  EXPECT_EQ(readTextFile(published).find("secret"), std::string::npos);
  EXPECT_EQ(readTextFile(published).find("i * i"), std::string::npos);

  const std::vector<std::string> begin{"exercise", "--lesson", utf8(published), "--step", "1", "--start", utf8(source)};
  ASSERT_EQ(runGridlens(begin).status, 0);
  EXPECT_EQ(runGridlens(begin).status, 2);
  const std::string start = readTextFile(source);
  const Outcome wrong = check(published, start);
  EXPECT_EQ(wrong.status, 1);
  EXPECT_TRUE(wrong.out.starts_with("It fails with the argument 7.")) << wrong.out;
  EXPECT_NE(wrong.out.find("It is 2, and the reference gives 4."), std::string::npos) << wrong.out;
  const std::string right = replaceAll(start, "= i;", "= i * i;");
  EXPECT_EQ(check(published, right).out, "It passes all 2 cases.\n");
  EXPECT_EQ(check(published, replaceAll(right, "threadIdx.x;", "threadIdx.x; printf(\"here\\n\");")).status, 0);
  EXPECT_EQ(check(published, replaceAll(right, "(&out, n *", "(&out, 32 *")).status, 0);
  EXPECT_NE(check(published, "#include <cstdio>\nint main() { puts(\"0\"); }").out.find("launches no kernel"),
            std::string::npos);
}

TEST_F(Exercises, RefuseASolutionWithAFault) {
  folder.write("squares.cu", replaceAll(kOwnExercise, "if (i < n) out[i] = i * i", "out[i] = i * i"));
  const Path lesson = folder.write("week.toml", "[[step]]\nexercise = 'squares.cu'\ncases = [32, 7]");
  const Outcome exported = runGridlens({"export", "--lesson", utf8(lesson), "-o", utf8(folder / "week.gridlens")});
  EXPECT_EQ(exported.status, 2);
  EXPECT_NE(exported.err.find("fails its own case (7)"), std::string::npos) << exported.err;
  EXPECT_FALSE(exists(folder / "week.gridlens"));
}

TEST(ExerciseFile, KeepsTheSolutionOutOfTheStart) {
  const ExerciseCode code =
      splitExercise({"a.cu", "a\n # ifdef SOLUTION // one\n#if X\nb\n#else\nc\n#endif\n#else\nd\n#endif\ne\n"});
  EXPECT_EQ(code.start, "a\nd\ne\n");
  EXPECT_TRUE(code.solution.starts_with("a\n\n#if X\nb\n#else\nc\n#endif\n\n\n\ne\n")) << code.solution;
  for (const char* text :
       {"a\n", "#ifdef SOLUTION\nb\n", "#if defined(SOLUTION)\nb\n#endif\n", "#ifndef SOLUTION\n#endif\n",
        "#ifdef SOLUTION\n#elif X\n#endif\n", "#define SOLUTION\n#ifdef SOLUTION\n#endif\n"})
    EXPECT_THROW(splitExercise({"a.cu", text}), BadInput) << text;
}

}  // namespace
}  // namespace gridlens::test
