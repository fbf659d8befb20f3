#include "tests/program/support.h"

namespace gridlens::test {
namespace {

using Curand = Programs;

TEST_F(Curand, TheHostApiGivesTheNumbersOfTheDeviceFunctionsAndIsChecked) {
  const std::vector<std::array<std::string, 4>> cases{
      {"values", "0 16 0", "", ""},
      {"type", "0 16 103 0", "warning api_error", "returns CURAND_STATUS_TYPE_ERROR"},
      {"odd", "0 16 105 0", "warning api_error", "The count must be even"},
      {"handle", "0 16 101 0", "warning api_error", "curandGenerateUniform fails"},
      {"race", "0 16 0", "fault stream_race", "race for numbers"},
      {"host", "201 ", "fault invalid_copy", "curandGenerateUniform is given no device memory"},
      {"long", "201 ", "fault invalid_copy", "It needs 260 bytes, but numbers has 256"},
  };
  for (const auto& [name, out, codes, words] : cases) {
    const Ran ran = run(file("features/random.cu"), {"-lcurand", "--", name});
    if (ran.err.find("cannot run curand.h") != std::string::npos) GTEST_SKIP() << "This toolkit has no cuRAND";
    EXPECT_EQ(ran.out, out) << name;
    EXPECT_EQ(ran.codes(), codes) << ran.err;
    EXPECT_HOLDS(ran.err, words);
  }
}

}  // namespace
}  // namespace gridlens::test
