#include "app/program/comparison.h"

#include "tests/program/support.h"

namespace gridlens::test {
namespace {

std::string differenceOf(const std::string& actual, const std::string& expected, const OutputRules& rules = {}) {
  const std::vector<Finding> findings = compareOutcomes({actual, 0}, {expected, 0}, rules);
  return findings.empty() ? "" : findings.front().where.english();
}

TEST(Comparison, RealsAgreeWithinTheToleranceAndWholeNumbersExactly) {
  EXPECT_EQ(differenceOf("sum=1000.05, x[3] = -2e0\r\n\n", "sum=1000.00,  x[3]=-2.0"), "");
  EXPECT_EQ(differenceOf("error 0.000001", "error 0.000000"), "");
  EXPECT_EQ(differenceOf("sum -0", "sum 0"), "");
  EXPECT_EQ(differenceOf("1.05", "1.0", {.tolerance = 0.1}), "");
  EXPECT_EQ(differenceOf("ok\n1000001\n", "ok\n1000000\n"),
            "Line 2 is \"1000001\", where the reference prints \"1000000\".");
  for (const auto& [actual, expected] : {std::pair("1000.2", "1000.0"),
                                         {"2e-7 1e-6", "1e-7 1e-6"},
                                         {"1e6 0.4", "1e6 0.5"},
                                         {"nan", "0.5"},
                                         {"1 2", "12"},
                                         {"-1.5", "1.5"},
                                         {"1e999", "1.0"},
                                         {"a b", "a"}})
    EXPECT_NE(differenceOf(actual, expected), "") << actual;
}

TEST(Comparison, NamesTheFirstLineThatDiffers) {
  EXPECT_EQ(differenceOf("took 3 ms\na\n", "a\ntook 5 ms\n", {.ignored = "^took"}), "");
  EXPECT_EQ(differenceOf("took 3 ms\na\nb\n", "a\n", {.ignored = "ms$"}),
            "Line 3 is \"b\", where the reference prints no more.");
  EXPECT_EQ(differenceOf("a\n", "a\nb\n"), "It ends where the reference prints \"b\".");
  const std::string row = join(std::vector<std::string>(100000, "1"), " ");
  EXPECT_EQ(differenceOf(row + " 7", row + " 8", {.ignored = ".*ms"}),
            "Line 1 is \"…1 1 1 1 7\", where the reference prints \"…1 1 1 1 8\".");
  EXPECT_THROW(requireValid({.ignored = "("}), BadInput);
}

TEST(Comparison, TheExitCodeAndTheLaunchesCount) {
  const std::vector<Finding> findings = compareOutcomes({"a", 1, false}, {"a", 0, true}, {});
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_EQ(findings[0].code, FindingCode::noLaunch);
  EXPECT_EQ(findings[1].message().english(), "The output is wrong. It returns 1, and the reference 0.");
}

}  // namespace
}  // namespace gridlens::test
