#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "app/checks/analysis.h"
#include "app/model/input.h"
#include "app/model/warps.h"
#include "tests/model/oracle.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

void expectThreads(const Trace& trace, const Oracle& oracle) {
  ASSERT_EQ(trace.grid, oracle.grid);
  ASSERT_EQ(trace.threads, std::ssize(oracle.threads));
  std::map<std::string, ThreadGroup> groups;
  forEachThread(trace, 0, trace.threads, [&](Count id, std::span<const Record> records) {
    const Oracle::Thread& expected = oracle.threads[id];
    const Record& first = records.front();
    ASSERT_TRUE(first.block() == expected.block && first.thread() == expected.thread &&
                (Point{first.x, first.y} == expected.start.at) && nameOf(stateOf(records)) == expected.state &&
                (first.writes() ? records.size() : 0) == expected.writes.size())
        << "thread " << id;
    for (std::size_t i = 0; i < expected.writes.size(); ++i) {
      ASSERT_EQ(records[i].index, expected.writes[i].index);
      ASSERT_EQ(records[i].state() != ThreadState::outOfBounds, records[i].index < trace.scene.elements());
    }
    // A record from the middle of a loop.
    ASSERT_EQ(trace.record(trace.firstRecordOf(id) + std::ssize(records) / 2), records[records.size() / 2]);
    const ThreadGroup one{1, static_cast<std::uint32_t>(id)};
    groups[expected.state].merge(one);
    if (expected.misplaced) groups["misplaced"].merge(one);
  });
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
  CoverageCounts expected;
  for (Count element = 0; element < scene.elements(); ++element) {
    const Point at = scene.pixelOf(element);
    // The formula runs on through a volume, and a picture repeats in each slice.
    const Count place = at.y * scene.width + at.x;
    const Count input = !scene.contains(at)                       ? 0
                        : scene.input.pattern == Pattern::formula ? (place * 37 + 10) % 256
                                                                  : image.pixels[place % std::ssize(image.pixels)];
    const Count writes = oracle.writesOn[element];
    ASSERT_EQ(trace.buffers[kOutputBuffer].values.get()[element], writes == 0                ? 127
                                                                  : input >= scene.threshold ? 255
                                                                                             : 0);
    if (!scene.contains(at)) continue;
    const auto add = [&](ElementGroup& group) {
      if (group.count++ == 0) group.first = at;
    };
    if (writes == 0) add(expected.missed);
    if (writes == 0 && !owned[element]) add(expected.withoutThread);
    if (writes == 1) ++expected.covered;
    if (writes > 1) add(expected.duplicate);
  }
  const Analysis analysis = analyse(trace);
  const CoverageCounts& pixels = analysis.coverage;
  EXPECT_EQ(pixels.covered, expected.covered);
  for (const auto group : {&CoverageCounts::missed, &CoverageCounts::duplicate, &CoverageCounts::withoutThread}) {
    EXPECT_EQ((pixels.*group).count, (expected.*group).count);
    EXPECT_EQ((pixels.*group).first, (expected.*group).first);
  }
  EXPECT_EQ(pixels.withoutThread.count + pixels.ownerWroteElsewhere.count + pixels.ownerLeft.count,
            pixels.missed.count);
  ASSERT_EQ(analysis.passes(), expected.missed.count == 0);
  EXPECT_TRUE(analysis.passes() || analysis.firstMismatch->at == expected.missed.first);
  EXPECT_EQ(analysis.clean(), expected.covered == scene.pixels() && trace.tally.outOfBounds.count == 0);
  EXPECT_EQ(luckWarning(analysis).empty(), analysis.clean() || !analysis.passes());
}

void expectWarps(const Trace& trace, const Oracle& oracle) {
  std::vector<WarpKind> kinds;
  RequestCounts stores;
  const Count perBlock = volume(trace.block);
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

TEST(Invariants, VolumesAgreeWithTheOracle) {
  RandomScenes scenes(5);
  for (int i = 0; i < 600 && !HasFailure(); ++i) expectOracle(scenes.nextVolume());
}

// These span several pieces of work and several fetches, and the pieces meet on the same elements.
TEST(Invariants, LaunchesOnAllCoresAgreeWithTheOracle) {
  for (const char* options : {"size 701x399 block 16x16 guard none", "size 501x301 block 32x8 index block-width",
                              "size 701x399 block 7x3 grid 2x5 coords stride index column-major pitch 704"}) {
    expectOracle(sceneOf(options));
  }
}

TEST(Accesses, OfTheLessonKernelAreALoadAndAStore) {
  const Trace trace = onCpu(sceneOf("guard none"));
  EXPECT_EQ(trace.accessesOf(57), (std::vector<ptx::Access>{{41, kInputBuffer, 1, ptx::AccessKind::load, 0, true},
                                                            {41, kOutputBuffer, 1, ptx::AccessKind::store, 0, true}}));
  EXPECT_TRUE(trace.isOutside(trace.accessesOf(61).at(1)));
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
  const WarpCounts line = warps("size 2000x1 block 512");
  EXPECT_TRUE(line.total == 64 && line.divergent == 1 && line.idle == 1);
}

}  // namespace
}  // namespace gridlens::test
