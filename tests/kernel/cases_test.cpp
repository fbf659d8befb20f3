// Each folder of cases/ holds a kernel with a mistake, its mended form, and what an H100 measured for both.

#include <nlohmann/json.hpp>

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/cli/report.h"
#include "app/sources/engines.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

struct Mistake {
  const char* folder;
  const char* cause;
  const char* fix;
};

constexpr Mistake kMistakes[] = {
    {"grid-rounded-down", "The grid is short. Along x, 4 blocks of 16 reach 64 of 70.", "--grid ceil"},
    {"launch-args-swapped", "may be swapped", "--grid 45x37 --block 32x1"},
    {"no-guard-float4", "Rows wrap", ""},
    {"plus-for-times", "blocks start 1 element apart, but the threads of one span 8", ""},
    {"reduction-local-guard", "thread (19, 0) of block (2, 0): at bug.cu:12 it reads values[83]", ""},
    {"row-stride-is-height", "The stride is the height", ""},
    {"sobel-halo", "reads its neighbours", ""},
    {"transpose-tile", "Rows start 50 elements apart, but a row has 27", ""},
    {"volume-strides", "Rows start 11 elements apart, but a row has 18", ""},
    {"wrong-blockdim-axis", "Check blockIdx.x * blockDim.y", ""},
};

void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.folder; }

void check(const Mistake& mistake, const std::string& engine) {
  const Path folder = sourceFolder() / "tests/kernel/cases" / mistake.folder;
  const std::string lines = readTextFile(folder / "cases.jsonl");
  for (const std::string_view line : split(trim(lines), '\n')) {
    const auto wanted = nlohmann::json::parse(line);
    Flags flags = wanted["args"];
    flags.insert(flags.end(), {"--engine", engine});
    const Scene scene = sceneOf(folder / wanted["kernel"].get<std::string>(), flags);
    Engines engines;
    const Report report = makeReport(scene, engines.launcher()).finish();
    const auto json = nlohmann::json::parse(reportJson(report, Language::english()));
    auto expected = json;
    expected.merge_patch(wanted["expect"]);
    EXPECT_EQ(json, expected);
    EXPECT_EQ(json["engine"], wanted["exit"] == 0 ? engine : "cpu");
    EXPECT_EQ(report.trace.provenance.whyNotGpu.empty(), json["engine"] == engine);
    EXPECT_TRUE(report.trace.kernel->gpuDifferences.empty());
    EXPECT_TRUE(json["result"].is_null() && json["first_mismatch"].is_null());
    EXPECT_EQ(report.analysis.clean(), wanted["exit"] == 0);
    if (wanted["exit"] == 0) continue;
    EXPECT_TRUE(holds(reportText(report, Language::english()), mistake.cause));
    EXPECT_EQ(report.fix ? join(report.fix->arguments, " ") : "", mistake.fix);
  }
}

class KernelCases : public ::testing::TestWithParam<Mistake> {};

TEST_P(KernelCases, OnTheCpu) {
  REQUIRE_NVCC();
  check(GetParam(), "cpu");
}

TEST_P(KernelCases, OnTheGpu) {
  REQUIRE_NVCC();
  if (!hasGpu()) GTEST_SKIP() << "There is no GPU";
  check(GetParam(), "cuda");
}

INSTANTIATE_TEST_SUITE_P(All, KernelCases, ::testing::ValuesIn(kMistakes),
                         [](const auto& test) { return replaceAll(test.param.folder, "-", "_"); });

}  // namespace
}  // namespace gridlens::test
