#include "app/model/warps.h"
#include "app/sources/engines.h"
#include "app/view/focus.h"
#include "tests/kernel/support.h"

namespace gridlens::test {
namespace {

const Path kCaseFolder = sourceFolder() / "tests/kernel/cases";

TEST(LargeLaunches, AProductWithMoreAccessesThanCouldBeKeptIsCleanAndAnyThreadCanBeShown) {
  REQUIRE_NVCC();
  // 2 x 336^3 loads are more than 2^26.
  for (const char* file : {"product-naive.cu", "product-tiled.cu"}) {
    const LaunchResult result(launch(kCaseFolder / file, "--size 336x336 --block 16x16"));
    EXPECT_EQ(result.analysis.coverage.covered, 336 * 336);
    EXPECT_TRUE(result.analysis.findings.empty());
    const std::optional<Focus> focus = resolve(result, Target::cell({335, 200}));
    ASSERT_TRUE(focus && focus->thread);
    EXPECT_EQ(focus->accesses.size(), file == std::string("product-naive.cu") ? 2 * 336 + 1 : 2 * 21 + 1);
    EXPECT_EQ(focus->accesses.back().offset, 4 * (200 * 336 + 335));
  }
}

TEST(LargeLaunches, ShowingAnotherBufferLaunchesNothing) {
  REQUIRE_NVCC();
  Engines engines;
  const auto start = [&](const std::string& flags) {
    return engines
        .start(sceneOf(kCaseFolder / "product-naive.cu", flagsOf("--block 16x16 " + flags)), {}, Follow::everyBuffer)
        .finish();
  };
  const Trace writes = start("--size 112x112");
  const LaunchResult reads(start("--size 112x112 --reads N"));
  EXPECT_EQ(reads.trace.kernel->observed.get(), writes.kernel->observed.get());
  EXPECT_NE(start("--size 96x96").kernel->observed.get(), writes.kernel->observed.get());
  EXPECT_EQ(reads.analysis.coverage.duplicate.count, 112 * 112);
  // The first elements list all their readers. The last know the lowest, and say so.
  const Focus first = resolve(reads, Target::cell({0, 0})).value();
  EXPECT_TRUE(first.writers.count == 112 && !first.writers.mayBeMore);
  const Focus last = resolve(reads, Target::cell({111, 111})).value();
  EXPECT_TRUE(last.writers.mayBeMore);
  EXPECT_EQ(last.writers.first.at(0).id, 6 * 256 + 15);
}

TEST(LargeLaunches, ATimeLimitSaysThatTheRestWasNotChecked) {
  REQUIRE_NVCC();
  const Trace trace = launch(kCaseFolder / "product-naive.cu", "--size 4096x4096 --block 16x16 --time-limit 0.05");
  EXPECT_EQ(codesOf(trace), "time_limit");
  EXPECT_TRUE(holds(messagesOf(trace), "stopped after 0.05 s. The rest was not checked."));
  EXPECT_TRUE(trace.accessesOf(trace.threads - 1).empty());
}

}  // namespace
}  // namespace gridlens::test
