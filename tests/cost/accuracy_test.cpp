// The estimates beside the times that real GPUs took.

#include <sstream>

#include "tests/program/support.h"

namespace gridlens::test {
namespace {

struct Timed {
  std::string name;  // "family/rival"
  double milliseconds = 0;

  std::string family() const { return name.substr(0, name.find('/')); }
};

std::vector<Timed> timesIn(const std::string& text) {
  std::vector<Timed> times;
  std::istringstream lines(text);
  for (Timed timed; lines >> timed.name >> timed.milliseconds;) times.push_back(timed);
  return times;
}

class Estimates : public Programs, public testing::WithParamInterface<std::tuple<std::string, std::string>> {
 protected:
  static std::vector<Timed> timesOn(const std::string& gpu, const std::string& program) {
    return timesIn(readTextFile(sourceFolder() / "tests/cost/times" / (gpu + "-" + program + ".txt")));
  }
  Ran runFor(const std::string& gpu, const std::string& program) const {
    return run(sourceFolder() / "tests/cost/kernels" / (program + ".cu"), {"--check", "none", "--gpu", gpu});
  }
};

TEST_P(Estimates, AreNearTheGpuAndRankRivalsAsItDoes) {
  const auto& [gpu, program] = GetParam();
  const std::vector<Timed> measured = timesOn(gpu, program);
  const Ran ran = runFor(gpu, program);
  ASSERT_EQ(ran.status, 0) << ran.err;
  ASSERT_GE(measured.size(), 60U);
  ASSERT_EQ(ran.json["launches"].size(), measured.size());
  const std::vector<Timed> printed = timesIn(ran.out);
  const auto estimate = [&](std::size_t i) { return ran.json["launches"][i]["cost"]["estimate_ms"].get<double>(); };
  std::vector<double> errors;
  int pairs = 0;
  int inOrder = 0;
  for (std::size_t i = 0; i < measured.size(); ++i) {
    ASSERT_EQ(printed.at(i).name, measured[i].name);
    EXPECT_NEAR(printed[i].milliseconds, estimate(i), 0.005 + estimate(i) / 1000) << measured[i].name;
    errors.push_back(std::max(estimate(i) / measured[i].milliseconds, measured[i].milliseconds / estimate(i)));
    for (std::size_t j = 0; j < measured.size(); ++j) {
      if (measured[i].family() != measured[j].family() || 1.3 * measured[i].milliseconds > measured[j].milliseconds)
        continue;
      ++pairs;
      inOrder += estimate(i) < estimate(j);
    }
  }
  std::ranges::sort(errors);
  const double median = errors[errors.size() / 2];
  const double ninthDecile = errors[errors.size() * 9 / 10];
  std::printf("%zu kernels: median %.2f, nine in ten %.2f, worst %.2f; %d of %d pairs in order\n", errors.size(),
              median, ninthDecile, errors.back(), inOrder, pairs);
  EXPECT_LE(median, 1.5);
  EXPECT_LE(ninthDecile, 3);
  EXPECT_GT(pairs, 50);
  EXPECT_GE(10 * inOrder, 9 * pairs);
}

INSTANTIATE_TEST_SUITE_P(Measured, Estimates,
                         testing::Combine(testing::Values("h100", "h200"), testing::Values("first", "second")));

TEST_F(Estimates, FourStreamsOverlapOnlyWithPinnedMemory) {
  const Ran ran = runFor("h100", "pipeline");
  const std::vector<Timed> measured = timesOn("h100", "pipeline");
  const std::vector<Timed> printed = timesIn(ran.out);
  ASSERT_EQ(printed.size(), measured.size()) << ran.err;
  for (const std::vector<Timed>& times : {measured, printed}) {
    EXPECT_GT(times[0].milliseconds, 1.3 * times[1].milliseconds);
    EXPECT_NEAR(times[2].milliseconds / times[3].milliseconds, 1, 0.05);
  }
  for (std::size_t i = 0; i < measured.size(); ++i) {
    // A small product is nearly all overhead in cuBLAS, which the model does not know.
    const double most = measured[i].name == "sgemm/256" ? 6 : 1.5;
    EXPECT_LT(printed[i].milliseconds, most * measured[i].milliseconds) << measured[i].name;
    EXPECT_GT(printed[i].milliseconds, measured[i].milliseconds / most) << measured[i].name;
  }
  EXPECT_HOLDS(ran.err, "The times between events are estimates for the H100.");
}

}  // namespace
}  // namespace gridlens::test
