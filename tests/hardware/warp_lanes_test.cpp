#include "app/model/hardware/warp_lanes.h"

#include <gtest/gtest.h>

#include "tests/hardware/scenes.h"

namespace gridlens {
namespace {

// The lesson kernel stores bytes. Down a column of an image 4 wide, they lie where a row of 4-byte words would start.
Count sectorsDownColumn(Count width, Count column) {
  Scene scene = sceneOf(width, 33, {1, 32}, Index::rowMajor, Guard::none);
  scene.setGrid(GridRule::byHand, {5});
  return std::ssize(fetchWarp(onCpu(scene), column).sectors);
}

TEST(Sectors, AgreeWithThePublishedAnswersForWords) {
  EXPECT_EQ(sectorsDownColumn(4, 0), 4) << "aligned";
  EXPECT_EQ(sectorsDownColumn(4, 4), 5) << "misaligned by one word";
  EXPECT_EQ(sectorsDownColumn(8, 0), 8) << "stride 2";
  EXPECT_EQ(sectorsDownColumn(128, 0), 32) << "stride 32";
}

TEST(WarpLanes, AShortWarpAtTheEdge) {
  const WarpLanes warp = fetchWarp(onCpu(Scene()), 2);
  EXPECT_EQ(warp.kind, WarpKind::divergent);
  EXPECT_EQ(warp.wastedLanes(), 24);
  EXPECT_EQ(warp.writers(), 2);
  EXPECT_EQ(warp.lanes.front().id, 16);
  EXPECT_EQ(warp.sectors, (std::vector<Sector>{{0, 1U << 8 | 1U << 17}}));
}

TEST(WarpLanes, AddUpToTheCensusForEveryKernel) {
  for (const Coords coords : allOf<Coords>()) {
    for (const Index index : allOf<Index>()) {
      Scene scene = sceneOf(45, 19, {7, 5, 2}, index, Guard::inclusive);
      scene.coords = coords;
      if (coords == Coords::stride) scene.setGrid(GridRule::byHand, {2, 5});
      const Trace trace = onCpu(scene);
      const WarpAnalysis census = analyseWarps(trace);
      ASSERT_EQ(warpCount(trace), census.warps.total);
      RequestCounts sum;
      Count id = 0;
      for (Count number = 0; number < warpCount(trace); ++number) {
        const WarpLanes warp = fetchWarp(trace, number);
        EXPECT_EQ(warp.kind, census.kinds[number]);
        for (const Lane& lane : warp.lanes) {
          ASSERT_EQ(lane.id, id++);
          ASSERT_EQ(warpOfThread(trace, lane.id), number);
        }
        sum.sectors += std::ssize(warp.sectors);
        sum.bytesUsed += warp.bytesUsed();
      }
      EXPECT_EQ(id, trace.threads);
      EXPECT_EQ(sum.sectors, census.stores.value_or(sum).sectors);
      EXPECT_EQ(sum.bytesUsed, census.stores.value_or(sum).bytesUsed);
    }
  }
}

}  // namespace
}  // namespace gridlens
