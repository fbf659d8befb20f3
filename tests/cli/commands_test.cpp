#include <gtest/gtest.h>

#include "app/base/files.h"
#include "tests/support/run_gridlens.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

const std::string kHeader = "block_x,block_y,block_z,thread_x,thread_y,thread_z,thread_id,x,y,index,state\n";

TEST(Report, StartsWithTheSameTwoLinesInEveryLanguage) {
  for (const auto& [language, word] : {std::pair{"en", "20 missed"}, {"zh", "遗漏 20"}}) {
    const Outcome outcome = runGridlens({"report", "--engine=cpu", "--index", "block-width", "--lang", language});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(outcome.out.starts_with("9x5, grid=3x3, result=FAIL\nMismatch at (x=7, y=2): expected=255, got=127\n"));
    EXPECT_CONTAINS(outcome.out, word);
    EXPECT_CONTAINS(outcome.out, "--index row-major");
  }
  EXPECT_CONTAINS(runScript("LANG=zh_CN.UTF-8 \"$0\" report").out, "Threads:");
}

TEST(Report, WarnsOfAPassByLuck) {
  const Outcome outcome = runGridlens({"report", "--guard", "none"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.out.starts_with("9x5, grid=3x3, result=PASS\nThe picture is right only because"));
}

TEST(Report, FlagsOverrideTheSceneFile) {
  const Scratch folder;
  const std::string file = folder.write("场景.toml", "size = '5x2'\ngrid = 'floor'\npitch = 3\nlang = 'zh'");
  EXPECT_CONTAINS(runGridlens({"report", file}).err, "行跨度");
  const Outcome outcome = runGridlens({"report", "--grid", "ceil", file, "--pitch", "5"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.out.starts_with("5x2, grid=2x1, result=PASS\n"));
}

TEST(Engine, WithoutAGpuAutoSaysWhyAndCudaExits3) {
  const auto hidden = [](const std::string& arguments) {
    return runScript("CUDA_VISIBLE_DEVICES= \"$0\" " + arguments);
  };
  EXPECT_CONTAINS(hidden("report").out, "The CPU engine ran");
  EXPECT_CONTAINS(hidden("report --json").err, "The CPU engine ran");
  EXPECT_CONTAINS(hidden("trace").err, "The CPU engine ran");
  EXPECT_EQ(hidden("trace --engine cpu").err, "");
  const Outcome refused = hidden("report --engine cuda");
  EXPECT_EQ(refused.status, 3);
  EXPECT_EQ(refused.out, "");
  const Outcome devices = hidden("devices");
  EXPECT_EQ(devices.status, 0);
  EXPECT_CONTAINS(devices.out, "cuda: not available.");
  EXPECT_CONTAINS(devices.out, "\ncpu: ");
}

TEST(Window, WithoutADisplayExits3) {
  const Outcome outcome = runScript("unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR; \"$0\" --size 5x2");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_NE(outcome.err, "");
}

TEST(Trace, HasARowForEachThread) {
  const Outcome outcome = runGridlens({"trace", "--size", "3x1", "--block", "2"});
  EXPECT_EQ(outcome.out, kHeader +
                             "0,0,0,0,0,0,0,0,0,0,valid\n0,0,0,1,0,0,1,1,0,1,valid\n"
                             "1,0,0,0,0,0,2,2,0,2,valid\n1,0,0,1,0,0,3,3,0,3,idle\n");
  EXPECT_EQ(trim(runScript("\"$0\" trace --size 400x400 | wc -l").out), "160001");
}

TEST(Trace, HasARowForEachWriteUnderStrideWithTheThreadsState) {
  const Outcome outcome =
      runGridlens({"trace", "--size", "1x2", "--block", "2", "--grid", "1", "--coords", "stride", "--index", "height"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, kHeader +
                             "0,0,0,0,0,0,0,0,0,0,out_of_bounds\n0,0,0,0,0,0,0,0,1,2,out_of_bounds\n"
                             "0,0,0,1,0,0,1,1,0,1,idle\n");
}

TEST(Trace, OfARefusedLaunchIsItsHeader) {
  const Outcome outcome = runGridlens({"trace", "--block", "1025"});
  EXPECT_EQ(outcome.out, kHeader);
  EXPECT_CONTAINS(outcome.err, "over the limit of 1024");
}

TEST(Output, AFailedWriteIsAnError) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "There is no /dev/full.";
  for (const std::string command : {"report", "trace", "--help"}) {
    const Outcome outcome = runScript("\"$0\" " + command + " >/dev/full");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_CONTAINS(outcome.err, "cannot be written");
  }
}

TEST(Output, AFileThatDoesNotFitLeavesTheOldOneAndNothingElse) {
  const Scratch folder;
  const Path figure = folder.write("figure.svg", "old");
  const Outcome outcome = runScript("ulimit -f 4; \"$0\" export --engine cpu -o " + shellQuoted(utf8(figure)));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_CONTAINS(outcome.err, "cannot be written");
  EXPECT_EQ(file_size(figure), 3U);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
}

TEST(Output, AClosedPipeIsQuiet) {
  for (const std::string prelude : {"", "trap '' PIPE; "}) {
    const Outcome outcome = runScript(prelude + "\"$0\" trace --engine cpu --size 500x500 | head -n 1");
    EXPECT_EQ(outcome.out, kHeader);
    EXPECT_EQ(outcome.err, "");
  }
}

TEST(Arguments, BadOnesExit2AndNameTheCause) {
  for (const auto& [arguments, words] :
       std::vector<std::pair<std::string, std::string>>{{"reprot", "Did you mean \"report\"?"},
                                                        {"reprot --json", "Did you mean \"report\"?"},
                                                        {"--szie 9x5", "Did you mean \"--size\"?"},
                                                        {"report --szie 9x5", "Did you mean \"--size\"?"},
                                                        {"report --size", "--size"},
                                                        {"report --size ''", "--size"},
                                                        {"report --size 0x5", "--size"},
                                                        {"report --size 9x5 --pitch 8", "below the width"},
                                                        {"report --size 9000x9000 --engine cuda", "too large"},
                                                        {"report gone.toml", "gone.toml: there is no such file"},
                                                        {"report a.toml b.toml", "\"b.toml\" is not expected"},
                                                        {"devices --size 9x5", "not expected"},
                                                        {"--block 0", "--block"},
                                                        {"export", "-o"},
                                                        {"export -o a.docx", ".toml"},
                                                        {"export -o no/such/folder/a.toml", "cannot be written"}}) {
    const Outcome outcome = runScript("\"$0\" " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "");
    EXPECT_CONTAINS(outcome.err, words);
  }
}

TEST(Help, HasEveryOptionExamplesAndAVersion) {
  const Outcome help = runGridlens({"--help"});
  EXPECT_EQ(help.status, 0);
  for (const std::string& key : optionKeys()) EXPECT_CONTAINS(help.out, "--" + key);
  EXPECT_CONTAINS(help.out, "gridlens report --size 9x5");
  EXPECT_CONTAINS(runGridlens({"report", "--help"}).out, "--json");
  EXPECT_TRUE(runGridlens({"--version"}).out.starts_with("gridlens 0."));
}

TEST(Export, WritesASceneThatReportsTheSameAndAProgram) {
  const Scratch folder;
  for (const char* name : {"a.toml", "a.cu"}) {
    EXPECT_EQ(runGridlens({"export", "--guard", "x", "--size", "7x3", "-o", folder / name}).status, 0);
  }
  EXPECT_EQ(runGridlens({"report", folder / "a.toml"}).out,
            runGridlens({"report", "--guard", "x", "--size", "7x3"}).out);
  EXPECT_CONTAINS(readTextFile(folder / "a.cu"), "if (x >= width) return;");
}

TEST(TraceCommand, ALongLoopHasAllItsRowsAndItsWorstState) {
  const Outcome traced = runGridlens({"trace", "--engine", "cpu", "--coords", "stride", "--size", "200x300", "--block",
                                      "1x1", "--grid", "1x1", "--index", "height"});
  EXPECT_EQ(std::ranges::count(traced.out, '\n'), 1 + 200 * 300);
  EXPECT_EQ(traced.out.find("valid"), std::string::npos);
  EXPECT_TRUE(traced.out.ends_with(",199,299,89899,out_of_bounds\n"));
}

}  // namespace
}  // namespace gridlens::test
