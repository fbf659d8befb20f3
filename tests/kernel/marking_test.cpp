#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/model/guess/other_sizes.h"
#include "app/view/launch_result.h"
#include "tests/kernel/support.h"
#include "tests/support/complaint.h"

namespace gridlens::test {
namespace {

// A kernel of one axis, with these parameters, whose threads below `count` run `body`.
std::string submission(const std::string& body, const std::string& head = "mine(float* a, float* b, int count)") {
  return "__global__ void " + head + " {\n  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < count) { " +
         body + " }\n}\n";
}

class Marking : public ::testing::Test {
 protected:
  void SetUp() override { REQUIRE_NVCC(); }

  Scene sceneFor(const std::string& source, const std::string& flags = "") const {
    return sceneOf(folder.write("mine.cu", source),
                   flagsOf("--size 100x1 --block 32 --reference " + utf8(reference) + " " + flags));
  }
  Outcome mark(const std::string& arguments, const std::string& variables = "") const {
    return runScript("cd " + shellQuoted(folder.path()) + " && " + variables +
                     " \"$0\" mark --reference right.cu --size 100x1 --block 32 " + arguments);
  }

  Scratch folder;
  Path reference = folder.write("right.cu", submission("out[i] = in[i] * gain / 10;",
                                                       "right(const float* in, float* out, int count, float gain)"));
};

std::string withGain(const std::string& body) {
  return submission(body, "mine(float* a, float* b, int count, float in)");
}

TEST_F(Marking, TheProductsOfTheCases) {
  const Path cases = sourceFolder() / "tests/kernel/cases";
  const auto report = [&](const char* name) {
    return nlohmann::json::parse(runGridlens({"report", "--json", cases / name, "--size", "40x40", "--block", "16x16",
                                              "--reference", cases / "product-naive.cu"})
                                     .out);
  };
  const nlohmann::json right = report("product-tiled.cu");
  EXPECT_EQ(right["result"], "PASS");
  EXPECT_TRUE(right["findings"].empty() && right["first_mismatch"].is_null());
  const nlohmann::json wrong = report("product-zero.cu");
  EXPECT_EQ(wrong["result"], "FAIL");
  EXPECT_EQ(wrong["findings"][0]["code"], "wrong_value");
  EXPECT_EQ(wrong["first_mismatch"]["actual"], 0);
  EXPECT_NE(wrong["first_mismatch"]["expected"], 0);
}

TEST_F(Marking, InputsGoByPositionUnderEitherName) {
  for (const char* flags : {"", "--arg gain=2.5", "--arg in=2.5 --buffer in=200 --output out"}) {
    const Trace trace = launch(sceneFor(withGain("b[i] = a[i] * 0.1f * in;"), flags));
    EXPECT_EQ(codesOf(trace), "") << flags;
    EXPECT_NEAR(valueOf(trace, "b", 0), valueOf(trace, "a", 0) / 10 * (*flags == 0 ? 0.75 : 2.5), 1e-5);
  }
  EXPECT_EQ(codesOf(launch(sceneFor(withGain("a[i] = b[i] * 0.1f;")))), "missed wrong_value");
  EXPECT_TRUE(
      holds(complaintOf([&] { launch(sceneFor(submission("b[i] = 0;"))); }), "does not take those of the reference"));
}

TEST_F(Marking, TheMapShowsWhatIsBeyondTheTolerance) {
  const std::string source = withGain("b[i] = a[i] * in / 10 + (i == 7 ? 0.002f : 0) + (i == 9 ? nanf(\"\") : 0);");
  const LaunchResult result(launch(sceneFor(source)));
  EXPECT_TRUE(holds(messagesOf(result.trace), "2 elements of b differ from the reference. The first is b[7]"));
  EXPECT_EQ(result.analysis.findings.at(0).firstPixel, (Point{7, 0}));
  for (Count x = 0; x < 100; ++x) {
    const Point cell = result.maps.layout.cellOf({x, 0}).value_or(Point());
    EXPECT_EQ(static_cast<Look>(result.maps.coverage().looks.at(0, cell.x, cell.y)),
              x == 7 || x == 9 ? Look::wrong : Look::covered)
        << x;
  }
  EXPECT_TRUE(holds(messagesOf(launch(sceneFor(source, "--tolerance 0.02"))), "1 element of b differs"));
}

TEST_F(Marking, SmallValuesAreNotAllCloseToZero) {
  EXPECT_EQ(codesOf(launch(sceneFor(withGain("b[i] = 0;"), "--arg gain=1e-9"))), "wrong_value");
}

TEST_F(Marking, IntegersMustBeEqualUnlessTold) {
  folder.write("right.cu", submission("out[i] = 100000;", "right(int* out, int count)"));
  const std::string source = submission("out[i] = 100001;", "mine(unsigned* out, size_t count)");
  EXPECT_EQ(codesOf(launch(sceneFor(source))), "wrong_value");
  EXPECT_EQ(codesOf(launch(sceneFor(source, "--tolerance 1"))), "");
}

TEST_F(Marking, AShortGridIsNotTheReferencesFault) {
  EXPECT_EQ(codesOf(launch(sceneFor(withGain("b[i] = a[i] * in / 10;"), "--grid floor"))), "missed wrong_value");
  folder.write("right.cu", withGain("b[i + 1] = a[i];"));
  EXPECT_TRUE(holds(complaintOf([&] { launch(sceneFor(withGain("b[i] = a[i];"))); }), "right.cu, has a fault itself"));
}

TEST_F(Marking, GivenPixelsAreUsedAsGiven) {
  const Trace trace = launch(sceneFor(withGain("b[i] = a[i] * in / 10;"), "--size 3x1 --pixels 200,0,7"));
  EXPECT_EQ(codesOf(trace), "");
  EXPECT_EQ(valueOf(trace, "a", 0), 200);
  EXPECT_EQ(valueOf(trace, "a", 2), 7);
}

TEST_F(Marking, ADivisorIsNeverZeroButKeepsItsSigns) {
  for (const char* head : {"k(float* a, float* b, int count)", "k(int* a, int* b, int count)"}) {
    const std::string source = submission("b[i] = 1000 / a[i];", head);
    folder.write("right.cu", source);
    const Trace trace = launch(sceneFor(source));
    std::set<double> divisors;
    for (Count i = 0; i < 100; ++i) divisors.insert(valueOf(trace, "a", i));
    EXPECT_FALSE(divisors.contains(0)) << head;
    EXPECT_LT(*divisors.begin(), 0) << head;
  }
}

TEST_F(Marking, WhatTheReferenceLeavesAloneMayBeCleared) {
  folder.write("right.cu", submission("if (i > 0) b[i] = a[i];"));
  EXPECT_EQ(codesOf(launch(sceneFor(submission("b[i] = i > 0 ? a[i] : 0;"), "--allow missed"))), "");
  EXPECT_EQ(codesOf(launch(sceneFor(submission("b[i] = a[i];"), "--allow missed"))), "wrong_value");
}

TEST_F(Marking, AFailureAtTheSecondSizeNamesIt) {
  folder.write("mine.cu", withGain("b[i] = a[i] * in / 10 * (count / 100);"));
  EXPECT_TRUE(holds(mark("mine.cu").out, "mine.cu,fail,wrong_value,\"It fails with --size 60x1."));
}

TEST(OtherSizes, KeepWhatDividesTheGivenOne) {
  const auto secondLength = [](Count length) {
    Scene scene;
    scene.width = length;
    scene.height = 1;
    return atOtherSizes(scene, {256, 1, 1}, {Role::count}).at(0).width;
  };
  EXPECT_EQ(secondLength(1024), 512);
  EXPECT_EQ(secondLength(256), 512);
  EXPECT_EQ(secondLength(2560) % 512, 0);
  EXPECT_EQ(secondLength(900) % 12, 0);
  EXPECT_NE(secondLength(1000) % 256, 0);
}

// The kernels of these folders are model-labelled, by the start of their names.
class Exercise : public ::testing::TestWithParam<const char*> {};

TEST_P(Exercise, RightKernelsPassAndWrongOnesFail) {
  REQUIRE_NVCC();
  const Path folder = sourceFolder() / "tests/kernel/marking" / GetParam();
  const Outcome outcome =
      runScript("cd " + shellQuoted(folder) + " && \"$0\" mark --reference reference.cu $(cat args) *-*.cu");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<std::string_view> rows = split(trim(outcome.out), '\n');
  ASSERT_GT(rows.size(), 1U);
  for (const std::string_view row : std::span(rows).subspan(1)) {
    EXPECT_EQ(split(row, ',').at(1), row.starts_with("right-") ? "pass" : "fail") << row;
  }
}

INSTANTIATE_TEST_SUITE_P(Marking, Exercise,
                         ::testing::Values("gather", "histogram", "matrix-product", "maximum", "relu", "saxpy", "total",
                                           "transpose", "vector-add"));

TEST_F(Marking, EachFileGetsItsRow) {
  create_directories(folder / "class");
  folder.write("=1+1,\"x\".cu", withGain("b[i] = a[i] * in / 10;") + "#include <cstdio>\nint main() { fopen(\"" +
                                    utf8(folder / "ran") + "\", \"w\"); }");
  folder.write("class/broken.cu", "__global__ void k( {");
  folder.write("class/floods.cu",
               "#include <cstdio>\n" + withGain("for (int j = 0; j < 2000; ++j) printf(\"%900d\\n\", j); b[i] = 0;"));
  folder.write("class/hangs.cu", withGain("for (int j = 0; j < 3000000; ++j) b[i] = powf(b[i], a[j % 100]);"));
  folder.write("class/includes.cu", "#include \"" + utf8(reference) + "\"\n");
  const Outcome outcome = mark("--arg gain=3 --time-limit 1 =*.cu class gone.cu -o marks.csv");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const std::string text = readTextFile(folder / "marks.csv");
  const std::vector<std::string_view> rows = split(trim(text), '\n');
  const std::vector<std::string_view> starts{"file,status,codes,message",
                                             R"("'=1+1,""x"".cu",pass,,Its main was not run)",
                                             "class/broken.cu,error,,",
                                             "class/floods.cu,fail,wrong_value,",
                                             "class/hangs.cu,",
                                             "class/includes.cu,error,,",
                                             "gone.cu,error,,"};
  ASSERT_EQ(rows.size(), starts.size()) << text;
  for (std::size_t i = 0; i < rows.size(); ++i) EXPECT_TRUE(rows[i].starts_with(starts[i])) << rows[i];
  EXPECT_TRUE(holds(std::string(rows[4]), "_limit"));
  EXPECT_TRUE(holds(std::string(rows[5]), "right.cu: No such file"));
  EXPECT_FALSE(exists(folder / "ran"));
}

TEST_F(Marking, ACrashOrGreedCostsOnlyItsRow) {
  // A toolkit that obeys a word in the source. dd only asks for its buffer, and never fills it.
  const Path nvcc = folder.write("nvcc",
                                 "#!/bin/sh\n"
                                 "grep -rqs GREED . && { dd if=/dev/null of=/dev/null bs=7G count=1 || exit 1; }\n"
                                 "exec " +
                                     join(Nvcc().commandFor({}), " ") + " \"$@\"\n");
  const Path ptxas = folder.write("ptxas", "#!/bin/sh\ngrep -rqs CRASH . && kill -KILL $PPID\nexit 1\n");
  for (const Path& tool : {nvcc, ptxas}) permissions(tool, std::filesystem::perms::owner_all);
  for (const std::string name : {"CRASH", "GREED", "fine"})
    folder.write(name + ".cu", replaceAll(withGain("b[i] = a[i] * in / 10;"), "mine", name));
  const Outcome outcome = mark("CRASH.cu GREED.cu fine.cu", "GRIDLENS_NVCC=$PWD/nvcc");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(holds(outcome.out, "CRASH.cu,error,,\"The check ended abruptly"));
  EXPECT_TRUE(holds(outcome.out, "fine.cu,pass"));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // their shadow memory lifts the cap
  EXPECT_TRUE(holds(outcome.out, "GREED.cu,error"));
#endif
}

TEST_F(Marking, StopsBeforeItCouldLoseWork) {
  const std::string source = withGain("b[i] = 1;");
  folder.write("mine.cu", source);
  create_symlink(folder / "mine.cu", folder / "link.csv");
  for (const char* arguments : {"mine.cu -o mine.cu", "mine.cu -o link.csv", "-o mine.cu right.cu",
                                "mine.cu -o none/marks.csv", "-o marks.csv", "--grid floor mine.cu -o marks.csv"}) {
    EXPECT_EQ(mark(arguments).status, 2) << arguments;
  }
  EXPECT_EQ(readTextFile(folder / "mine.cu"), source);
  EXPECT_FALSE(exists(folder / "marks.csv"));
}

}  // namespace
}  // namespace gridlens::test
