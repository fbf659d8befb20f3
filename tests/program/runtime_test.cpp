// The runtime beside what NVIDIA's printed on a GPU.

#include "tests/program/support.h"

namespace gridlens::test {
namespace {

TEST_F(Programs, CallsReturnWhatTheyDoOnAGpu) {
  std::string expected = readTextFile(file("recorded/calls.txt"));
  if (runProgram({utf8(findNvcc()), "--version"}).out.find("release 12.") != std::string::npos) {
    // CUDA 12.9 printed the same there, but has an error of its own for a grid or block that no GPU takes.
    std::vector<std::string> lines;
    for (const std::string_view line : split(expected, '\n')) {
      lines.push_back(line.starts_with("(nothing<<<") ? replaceAll(line, "InvalidValue", "InvalidConfiguration")
                                                      : std::string(line));
    }
    expected = join(lines, "\n");
  }
  const Ran ran = run(file("recorded/calls.cu"));
  EXPECT_EQ(ran.out, expected) << ran.err;
  EXPECT_HOLDS(ran.err, "The times between events are estimates for the H100.");
}

TEST_F(Programs, AFaultInAKernelSticksAsOnAGpu) {
  std::string printed;
  for (const char* mistake : {"null", "host", "misaligned", "assert", "trap"}) {
    const Ran ran = run(file("recorded/sticky.cu"), {"--", mistake});
    EXPECT_EQ(ran.json["findings"].size(), 1U) << ran.err;
    printed += ran.out;
  }
  EXPECT_EQ(printed, readTextFile(file("recorded/sticky.txt")));
}

TEST_F(Programs, TexturesGiveWhatTheyDoOnAGpu) {
  const Ran ran = run(file("recorded/textures.cu"));
  EXPECT_EQ(ran.out, readTextFile(file("recorded/textures.txt"))) << ran.err;
  EXPECT_EQ(ran.codes(), "warning api_error") << ran.err;
  EXPECT_EQ(run(file("recorded/layers.cu")).out, readTextFile(file("recorded/layers.txt")));
}

TEST_F(Programs, ThrustWorks) {
  const Ran ran = run(file("thrust.cu"));
  EXPECT_EQ(ran.out, "12345 199990000 5050\n");
  EXPECT_EQ(ran.codes(), "") << ran.err;
}

TEST_F(Programs, TheMistakeOfAnExportedProgramLeadsWithItsCauseAndLine) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"--grid floor", "Round the grid up", "width / block.x"},
      {"--guard x", "check that y < height", "output[index]"},
      {"--index block-width", "The stride is blockDim.x; it should be the width.", "output[index]"}};
  for (const auto& [flags, cause, code] : mistakes) {
    script("\"$0\" export --engine cpu -o launch.cu " + flags);
    const auto first = run(folder / "launch.cu").json["findings"].at(0);
    EXPECT_EQ(first["severity"], "fault");
    EXPECT_HOLDS(first["message"].get<std::string>(), cause);
    const std::string source = readTextFile(folder / "launch.cu");
    EXPECT_HOLDS(split(source, '\n').at(first["lines"].at(0).get<int>() - 1), code);
  }
}

TEST_F(Programs, ExportedProgramsPrintTheirOwnVerdict) {
  for (const std::string flags : {"--pitch 12 --index pitched", "--grid floor"}) {
    const std::string verdict(split(script("\"$0\" report --engine cpu " + flags).out, '\n').front());
    const Outcome ran = script("\"$0\" export --engine cpu -o launch.cu " + flags + " && \"$0\" run launch.cu");
    EXPECT_HOLDS(ran.out, verdict);
    EXPECT_EQ(ran.status, verdict.ends_with("PASS") ? 0 : 1) << ran.err;
    EXPECT_EQ(ran.err.find("leaves out 13 elements") == std::string::npos, verdict.ends_with("PASS")) << ran.err;
  }
}

}  // namespace
}  // namespace gridlens::test
