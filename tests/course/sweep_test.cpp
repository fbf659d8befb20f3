#include "app/course/sweep.h"

#include <gtest/gtest.h>

#include "app/base/error.h"
#include "tests/course/launched.h"

namespace gridlens::test {
namespace {

TEST(Sweep, ARightKernelIsCleanAtEverySize) {
  for (const Scene& scene : {Scene(), sceneWith({{"pitch", "12"}, {"index", "pitched"}})}) {
    const Sweep sweep = sweepSizes(scene, {20, 10}, launchOnCpu);
    EXPECT_EQ(sweep.count(SizeOutcome::clean), 200);
    EXPECT_FALSE(sweep.first(SizeOutcome::lucky));
  }
}

TEST(Sweep, WholeBlocksHideAMissingGuardAndARoundedDownGrid) {
  const Sweep unguarded = sweepSizes(sceneWith({{"guard", "none"}}), {12, 6}, launchOnCpu);
  const Sweep roundedDown = sweepSizes(sceneWith({{"grid", "floor"}}), {12, 6}, launchOnCpu);
  for (Count height = 1; height <= 6; ++height) {
    for (Count width = 1; width <= 12; ++width) {
      const bool whole = width % 4 == 0 && height % 2 == 0;
      EXPECT_EQ(unguarded.at({width, height}), whole ? SizeOutcome::clean : SizeOutcome::lucky);
      EXPECT_EQ(roundedDown.at({width, height}), whole ? SizeOutcome::clean : SizeOutcome::fails);
    }
  }
}

TEST(Sweep, AGridSetByHandStays) {
  EXPECT_EQ(sweepSizes(sceneWith({{"grid", "3x3"}}), {16, 8}, launchOnCpu).first(SizeOutcome::lucky), (Point{13, 1}));
}

TEST(Sweep, StopsWhenAskedTo) {
  std::stop_source source;
  std::atomic<Count> done = 0;
  const auto launch = [&](const Scene& scene) {
    if (done == 5) source.request_stop();
    return launchOnCpu(scene);
  };
  EXPECT_THROW(sweepSizes({}, {32, 32}, launch, source.get_token(), &done), Cancelled);
  EXPECT_LE(done, 6);
}

TEST(Sweep, RefusesTooMuchWorkBeforeAnyLaunch) {
  for (const Point largest : {Point{0, 4}, Point{256, 256}, Point{INT32_MAX, INT32_MAX}}) {
    EXPECT_THROW(sweepSizes({}, largest, Launcher()), BadInput);
  }
}

}  // namespace
}  // namespace gridlens::test
