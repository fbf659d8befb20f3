#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "app/model/analysis.h"
#include "app/model/input.h"
#include "app/model/thread_trace.h"
#include "app/model/warps.h"
#include "tests/model/oracle.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

void expectThreads(const Trace& trace, const Oracle& oracle) {
  ASSERT_EQ(trace.grid, oracle.grid);
  ASSERT_EQ(trace.threads, std::ssize(oracle.threads));
  std::map<std::string, ThreadGroup> groups;
  for (const ThreadTrace& thread : fetchThreads(trace, 0, trace.threads)) {
    const Oracle::Thread& expected = oracle.threads[thread.id];
    ASSERT_TRUE(thread.block == expected.block && thread.thread == expected.thread && thread.at == expected.start.at &&
                nameOf(thread.state) == expected.state && thread.accesses.size() == 2 * expected.writes.size())
        << "thread " << thread.id;
    for (std::size_t i = 0; i < thread.accesses.size(); ++i) {
      const Count index = expected.writes[i / 2].index;
      ASSERT_EQ(thread.accesses[i].offset, index);
      ASSERT_EQ(thread.accesses[i].performed, index < trace.scene.elements());
    }
    const ThreadGroup one{1, static_cast<std::uint32_t>(thread.id)};
    groups[expected.state].merge(one);
    if (expected.misplaced) groups["misplaced"].merge(one);
  }
  EXPECT_EQ(trace.tally.idle, groups["idle"]);
  EXPECT_EQ(trace.tally.valid, groups["valid"]);
  EXPECT_EQ(trace.tally.stray, groups["stray"]);
  EXPECT_EQ(trace.tally.outOfBounds, groups["out_of_bounds"]);
  EXPECT_EQ(trace.tally.misplaced, groups["misplaced"]);
}

void expectPixels(const Trace& trace, const Oracle& oracle) {
  const Scene& scene = trace.scene;
  const Image image = inputImage(scene);
  std::vector<char> owned(scene.elements());
  for (const Oracle::Thread& thread : oracle.threads) {
    if (scene.contains(thread.start.at)) owned[scene.elementAt(thread.start.at)] = 1;
    for (const Oracle::Write& write : thread.writes) {
      if (scene.contains(write.at)) owned[scene.elementAt(write.at)] = 1;
    }
  }
  PixelCensus expected;
  for (Count element = 0; element < scene.elements(); ++element) {
    const Point at = scene.pixelOf(element);
    const int input = scene.contains(at) ? image.pixels[at.y * scene.width + at.x] : 0;
    const Count writes = oracle.writesOn[element];
    ASSERT_EQ(trace.output.get()[element], writes == 0 ? 127 : input >= scene.threshold ? 255 : 0);
    if (!scene.contains(at)) continue;
    const auto add = [&](PixelGroup& group) {
      if (group.count++ == 0) group.first = at;
    };
    if (writes == 0) add(expected.missed);
    if (writes == 0 && !owned[element]) add(expected.withoutThread);
    if (writes == 1) ++expected.covered;
    if (writes > 1) add(expected.duplicate);
  }
  const Analysis analysis = analyse(trace);
  const PixelCensus& pixels = analysis.pixels;
  EXPECT_EQ(pixels.covered, expected.covered);
  for (const auto group : {&PixelCensus::missed, &PixelCensus::duplicate, &PixelCensus::withoutThread}) {
    EXPECT_EQ((pixels.*group).count, (expected.*group).count);
    EXPECT_EQ((pixels.*group).first, (expected.*group).first);
  }
  EXPECT_EQ(pixels.withoutThread.count + pixels.ownerWroteElsewhere.count + pixels.ownerLeft.count,
            pixels.missed.count);
  ASSERT_EQ(analysis.passes(), expected.missed.count == 0);
  EXPECT_TRUE(analysis.passes() || pixels.firstMismatch->at == expected.missed.first);
  EXPECT_EQ(analysis.clean(), expected.covered == scene.pixels() && trace.tally.outOfBounds.count == 0);
  EXPECT_EQ(luckWarning(analysis).empty(), analysis.clean() || !analysis.passes());
}

void expectWarps(const Trace& trace, const Oracle& oracle) {
  std::vector<WarpKind> kinds;
  StoreCensus stores;
  const Count perBlock = volume(trace.scene.block);
  for (Count block = 0; block < std::ssize(oracle.threads); block += perBlock) {
    for (Count first = 0; first < perBlock; first += 32) {
      std::set<std::size_t> counts;
      std::set<Count> sectors;
      for (Count lane = first; lane < std::min(first + 32, perBlock); ++lane) {
        counts.insert(oracle.threads[block + lane].writes.size());
        for (const Oracle::Write& write : oracle.threads[block + lane].writes) sectors.insert(write.index / 32);
      }
      kinds.push_back(sectors.empty() ? WarpKind::idle : counts.size() == 1 ? WarpKind::uniform : WarpKind::divergent);
      stores.requests += sectors.empty() ? 0 : 1;
      stores.sectors += std::ssize(sectors);
    }
  }
  const WarpAnalysis analysis = analyseWarps(trace);
  EXPECT_EQ(analysis.kinds, kinds);
  if (trace.scene.coords == Coords::stride) return;
  EXPECT_EQ(analysis.stores->requests, stores.requests);
  EXPECT_EQ(analysis.stores->sectors, stores.sectors);
}

void expectOracle(const Scene& scene) {
  SCOPED_TRACE(commandLineOf(scene));
  const Trace trace = onCpu(scene);
  const Oracle oracle(scene);
  expectThreads(trace, oracle);
  expectPixels(trace, oracle);
  expectWarps(trace, oracle);
}

TEST(Invariants, SmallLaunchesAgreeWithTheOracle) {
  RandomScenes scenes(1);
  for (int i = 0; i < 1500 && !HasFailure(); ++i) expectOracle(scenes.next());
}

// These span several pieces of work and several fetches, and the pieces meet on the same elements.
TEST(Invariants, LaunchesOnAllCoresAgreeWithTheOracle) {
  for (const char* options : {"size 701x399 block 16x16 guard none", "size 501x301 block 32x8 index block-width",
                              "size 701x399 block 7x3 grid 2x5 coords stride index column-major pitch 704"}) {
    expectOracle(sceneOf(options));
  }
}

TEST(FetchThreads, GivesARangeWithTheAccessesOfTheWriteLine) {
  const Scene scene = sceneOf("guard none");
  const std::vector<ThreadTrace> threads = fetchThreads(onCpu(scene), 57, 5);
  ASSERT_EQ(threads.size(), 5U);
  EXPECT_EQ(threads[0].id, 57);
  EXPECT_EQ(threads[0].at, (Point{5, 4}));
  ASSERT_EQ(threads[0].accesses.size(), 2U);
  const Access load = threads[0].accesses[0];
  const Access store = threads[0].accesses[1];
  EXPECT_TRUE(load.buffer == Buffer::input && load.kind == AccessKind::load && load.offset == 41);
  EXPECT_TRUE(store.buffer == Buffer::output && store.kind == AccessKind::store && store.offset == 41);
  EXPECT_CONTAINS(kernelListing(scene).at(store.line - 1).text, "output[index] =");
  EXPECT_EQ(threads[4].state, ThreadState::outOfBounds);
  EXPECT_FALSE(threads[4].accesses[1].performed);
}

TEST(Warps, AgreeWithPublishedAnswers) {
  const auto warps = [](const char* options) { return analyseWarps(onCpu(sceneOf(options))).warps; };
  EXPECT_EQ(volume(sceneOf("size 76x62 block 16x16").grid()), 20);
  EXPECT_EQ(warps("size 76x62 block 16x16").total, 160);
  EXPECT_EQ(warps("size 76x62 block 16x16").divergent, 31);
  EXPECT_EQ(warps("size 800x600 block 16x16").divergent, 0);
  EXPECT_EQ(warps("size 600x800 block 16x16").divergent, 400);
  EXPECT_EQ(warps("size 600x799 block 16x16").divergent, 437);
  EXPECT_EQ(warps("size 200x150 block 16x16").total, 1040);
  EXPECT_EQ(warps("size 200x150 block 16x16").divergent, 75);
  const WarpCensus line = warps("size 2000x1 block 512");
  EXPECT_TRUE(line.total == 64 && line.divergent == 1 && line.idle == 1);
}

}  // namespace
}  // namespace gridlens::test
