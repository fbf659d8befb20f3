#include "app/course/sweep.h"

#include <gtest/gtest.h>

#include "app/base/error.h"
#include "tests/course/launched.h"

namespace gridlens::test {
namespace {

TEST(Sweep, ARightKernelIsCleanAtEverySize) {
  for (const Scene& scene : {Scene(), sceneWith({{"pitch", "12"}, {"index", "pitched"}})}) {
    const Sweep sweep = sweepSizes(scene, {20, 10}, startOnCpu).finish();
    EXPECT_EQ(sweep.count(SizeVerdict::clean), 200);
    EXPECT_FALSE(sweep.first(SizeVerdict::lucky));
  }
}

TEST(Sweep, WholeBlocksHideAMissingGuardAndARoundedDownGrid) {
  const Sweep unguarded = sweepSizes(sceneWith({{"guard", "none"}}), {12, 6}, startOnCpu).finish();
  const Sweep roundedDown = sweepSizes(sceneWith({{"grid", "floor"}}), {12, 6}, startOnCpu).finish();
  for (Count height = 1; height <= 6; ++height) {
    for (Count width = 1; width <= 12; ++width) {
      const bool whole = width % 4 == 0 && height % 2 == 0;
      EXPECT_EQ(unguarded.at({width, height}), whole ? SizeVerdict::clean : SizeVerdict::lucky);
      EXPECT_EQ(roundedDown.at({width, height}), whole ? SizeVerdict::clean : SizeVerdict::fails);
    }
  }
}

TEST(Sweep, AGridSetByHandStays) {
  EXPECT_EQ(sweepSizes(sceneWith({{"grid", "3x3"}}), {16, 8}, startOnCpu).finish().first(SizeVerdict::lucky),
            (Point{13, 1}));
}

TEST(Sweep, PausesBeforeEachSizeAndSaysHowFarItIs) {
  Count launches = 0;
  Task<Sweep> sweep = sweepSizes({}, {4, 2}, [&](const Scene& scene) {
    ++launches;
    return startOnCpu(scene);
  });
  for (int slice = 0; slice < 3; ++slice) ASSERT_TRUE(sweep.advance());
  EXPECT_EQ(launches, 2);
  EXPECT_EQ(sweep.progress().done, 0.25);
}

TEST(Sweep, RefusesTooMuchWorkBeforeAnyLaunch) {
  for (const Point largest : {Point{0, 4}, Point{256, 256}, Point{INT32_MAX, INT32_MAX}}) {
    EXPECT_THROW(sweepSizes({}, largest, Launcher()).finish(), BadInput);
  }
}

}  // namespace
}  // namespace gridlens::test
