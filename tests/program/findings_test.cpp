#include "tests/program/support.h"

namespace gridlens::test {
namespace {

class ProgramCase : public Programs, public testing::WithParamInterface<const char*> {};

TEST_P(ProgramCase, TheMistakeIsFoundAndTheMendedProgramIsClean) {
  const Path place = file("cases") / GetParam();
  const auto expected = nlohmann::json::parse(readTextFile(place / "case.json"));
  const Ran bug = run(place / "bug.cu");
  bool isFound = false;
  for (const char* list : {"findings", "hints"}) {
    for (const auto& finding : bug.json.at(list)) {
      isFound |=
          finding["code"] == expected["code"] && std::ranges::count(expected["lines"], finding["lines"].at(0)) > 0;
    }
  }
  EXPECT_TRUE(isFound) << bug.err;
  const std::set<std::string> harmless{"bank_conflict", "memset_value", "printf_format"};
  EXPECT_EQ(bug.status, harmless.contains(expected["code"]) ? 0 : 1);

  const Ran fixed = run(place / "fixed.cu");
  EXPECT_EQ(fixed.status, 0) << fixed.err;
  EXPECT_EQ(fixed.out, expected["fixed_prints"].get<std::string>());
  EXPECT_EQ(fixed.codes(), "") << fixed.err;
}

INSTANTIATE_TEST_SUITE_P(All, ProgramCase,
                         testing::Values("accumulator-not-zeroed", "copy-arguments-swapped", "copy-on-other-stream",
                                         "elapsed-time-without-wait", "local-sums-not-zeroed", "memset-to-one",
                                         "printf-wrong-format", "shuffle-from-exited-lanes", "staging-buffer-reused",
                                         "malloc-without-sizeof", "pitch-ignored", "read-before-sync",
                                         "reduction-no-barrier", "return-before-barrier", "stencil-in-place",
                                         "transpose-bank-conflict"));

TEST_F(Programs, TheJsonHasTheFiguresOfEachLaunch) {
  const auto launches = run(file("cases/transpose-bank-conflict/bug.cu")).json["launches"];
  ASSERT_EQ(launches.size(), 1U);
  EXPECT_EQ(launches[0]["line"], 35);
  EXPECT_EQ(launches[0]["grid"], nlohmann::json({5, 4, 1}));
  EXPECT_EQ(launches[0]["loads"]["requests"], 500);
  EXPECT_EQ(launches[0]["banks"],
            nlohmann::json::parse(
                R"({"load_requests": 560, "load_passes": 14000, "store_requests": 500, "store_passes": 500})"));
}

TEST_F(Programs, AMissingSizeofIsExplainedWithTheProgramsNames) {
  EXPECT_HOLDS(
      run(file("cases/malloc-without-sizeof/bug.cu")).err,
      "d_kelvin has 3000 bytes, but the kernel uses 3000 elements of double. Multiply by sizeof(double) at bug.cu:26.");
}

TEST_F(Programs, MistakesInHostCodeAreFoundAtTheirLines) {
  const std::string source = readTextFile(file("scenarios.cu"));
  const std::vector<std::array<std::string, 4>> mistakes{
      {"short-grid", "fault missed", "short-grid", "Along x, 2 blocks of 4 reach 8 of 9. Round the grid up"},
      {"in-place-1d", "fault missed", "in-place-1d", "leaves out 5 elements of d_out"},
      {"in-place-2d", "fault missed", "in-place-2d", "leaves out 13 elements of d_out"},
      {"constant-bytes", "warning unfilled_constant", "weigh", "Only 3 bytes of weights were filled"},
      {"short-copy", "warning short_copy", "fetch", "Only a part of d_out is copied back"},
      {"host-pointer", "fault invalid_pointer", "store", "out points to no allocation"},
      {"null-pointer", "fault invalid_pointer", "store", "out is null. Give it memory"},
      {"freed-pointer", "fault invalid_pointer", "store", "d_out was freed at"},
      {"device-pointer", "fault invalid_pointer", "device-pointer", "it uses d_out, which is in device memory"},
      {"big-block", "fault launch_refused", "big-block", "no thread of count runs"},
      {"double-free", "warning api_error", "double-free", "was freed at scenarios.cu:"},
      {"long-fill", "fault invalid_copy", "long-fill", "It needs 184 bytes, but d_in has 180."},
      {"swapped-pinned", "fault invalid_copy", "swapped-pinned", "The destination comes first."},
      {"constant", "warning unfilled_constant", "weigh", "Nothing has filled the __constant__ data weights"},
      {"lost-print", "warning missing_sync", "lost-print", "What a kernel prints is lost"},
      {"early-pinned", "fault missing_sync", "early-pinned", "The host uses pinned too early"},
      {"wrong-stream", "fault missing_sync", "wrong-stream", "count from scenarios.cu:"},
      {"left-over", "warning missed", "left-over", "an earlier launch has left its results"},
      {"cleared-border-short", "fault missed", "cleared-border-short", "leaves out 4 elements of d_out"},
      {"cleared-mask-short", "fault missed", "cleared-mask-short", "Round the grid up"},
      {"mask", "warning missed", "fetch", "30 elements of d_out are never written"},
      {"managed-short", "fault missed", "managed-short", "leaves out 3072 elements of managed"},
      {"sum-short", "fault missed", "sum-short", "a part of the input never reaches managed"},
      {"wrong-buffer", "warning missed", "fetch", "Nothing has written d_out"},
      {"part-fill", "fault uninitialized", "total",
       "only the first 45 of its 180 bytes are filled. Multiply by sizeof(int)."},
      {"short-malloc", "fault invalid_copy", "short-malloc", "the host's buffer has 45.\n  Is a sizeof missing"},
      {"short-vector", "fault invalid_copy", "short-vector", "needs 180 bytes, but the host's buffer has 176."},
      {"free-device", "fault invalid_pointer", "free-device", "is freed with cudaFree"},
      {"empty-block", "fault launch_refused", "empty-block", "The block is 4x4x0"},
      {"next-constant", "fault out_of_bounds", "blend", "outside its __constant__ array"},
      {"test-after", "fault race", "claim", "Threads race for best"},
      {"forgetful", "warning race", "forgetful", "does not depend on blockIdx.x"},
      {"tiles", "fault race", "tiles", "does not cover the way back"},
  };
  for (const auto& [name, codes, mark, words] : mistakes) {
    SCOPED_TRACE(name);
    const Ran ran = run(file("scenarios.cu"), {"--", name});
    EXPECT_EQ(ran.codes(), codes) << ran.err;
    if (ran.codes() != codes) continue;
    EXPECT_EQ(ran.status, codes.starts_with("fault") ? 1 : 0);
    const std::vector<std::int64_t> lines = ran.json["findings"][0]["lines"];
    const std::int64_t marked = std::ranges::count(source.substr(0, source.find("// " + mark + "\n")), '\n') + 1;
    EXPECT_EQ(codes.ends_with("race") ? std::ranges::count(lines, marked) * marked : lines.at(0), marked);
    EXPECT_EQ(ran.json["exit_code"].is_null(), name == "device-pointer" || name == "free-device");
    EXPECT_HOLDS(ran.err, words);
  }
}

TEST_F(Programs, WhatOnlyLooksLikeAMistakeIsClean) {
  const std::map<std::string, std::string> outputs{
      {"halves", "99\n3995\n"}, {"pieces", ""},         {"flag", ""},
      {"in-place-part", ""},    {"in-place-rest", ""},  {"constant-part", ""},
      {"padding", ""},          {"threads", "31\n"},    {"cooperative", "120 119\n"},
      {"in-place-edge", ""},    {"cleared-border", ""}, {"cleared-mask", ""},
      {"compact", ""},          {"compact-none", ""},   {"managed-whole", ""},
      {"managed-part", ""},     {"sum-rest", ""},       {"quarters", ""},
      {"own-constant", ""},     {"test-first", ""}};
  for (const auto& [name, output] : outputs) {
    const Ran ran = run(file("scenarios.cu"), {"--", name});
    EXPECT_EQ(ran.status, 0) << name << ran.err;
    EXPECT_EQ(ran.codes(), "") << name << ran.err;
    EXPECT_EQ(ran.out, output) << name;
  }
}

TEST_F(Programs, AnUnsignedIndexBelowZeroIsBlamedOnItsOwnBuffer) {
  folder.write("steps.cu", R"(template <class T> __global__ void steps(const T* x, T* y, T* z) {
  const unsigned i = threadIdx.x;
  y[i] = x[i - 2], z[i] = x[i];
}
template <class T> void launch() {
  T* buffers[8];
  for (T*& buffer : buffers) cudaMalloc(&buffer, 8 * sizeof(T)), cudaMemset(buffer, 0, 8 * sizeof(T));
  steps<<<1, 8>>>(buffers[0], buffers[1], buffers[2]);
  for (T* buffer : buffers) cudaFree(buffer);
}
int main(int argc, char**) { argc == 1 ? launch<char>() : argc == 2 ? launch<float>() : argc == 3 ? launch<double>() : launch<float4>(); }
)");
  for (std::vector<std::string> words{"--"}; words.size() <= 4; words.emplace_back("wider")) {
    const Ran ran = run(folder / "steps.cu", words);
    EXPECT_EQ(ran.codes(), "fault out_of_bounds") << ran.err;
    EXPECT_HOLDS(ran.err, "it reads x[4294967294]");
    EXPECT_HOLDS(ran.err, "The index is unsigned, so -2 has wrapped round.");
  }
}

TEST_F(Programs, AStackOverflowIsNamed) {
  const Outcome outcome = runScript("ulimit -s 8192 && \"$0\" run " + shellQuoted(file("scenarios.cu")) + " -- stack");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_HOLDS(outcome.err, "The host's stack overflows.\n  It ends at scenarios.cu:");
}

TEST_F(Programs, WhatWasFoundIsToldWhenAnEndlessProgramIsEnded) {
  const Outcome outcome = runScript("exec \"$0\" run " + shellQuoted(file("scenarios.cu")) + " -- ended");
  EXPECT_HOLDS(outcome.err, "It needs 184 bytes, but d_in has 180.");
}

TEST_F(Programs, FindingsCanBeAllowedOrLeftUnchecked) {
  EXPECT_EQ(run(file("scenarios.cu"), {"--allow", "missing_sync", "--", "wrong-stream"}).status, 0);
  EXPECT_EQ(run(file("scenarios.cu"), {"--check=none", "--", "wrong-stream"}).status, 0);
  EXPECT_EQ(run(file("scenarios.cu"), {"--check=none", "--", "long-fill"}).status, 1);
  EXPECT_HOLDS(run(file("scenarios.cu"), {"--lang", "zh", "--", "long-fill"}).err, "184 字节");
}

}  // namespace
}  // namespace gridlens::test
