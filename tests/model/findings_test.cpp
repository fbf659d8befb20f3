#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <set>

#include "app/checks/fix.h"
#include "tests/model/oracle.h"
#include "tests/support/scenes.h"

namespace gridlens::test {
namespace {

using Key = std::pair<Count, Count>;

// What the oracle saw, in the terms that a finding can blame.
struct Evidence {
  Evidence(const Scene& scene, const Oracle& oracle) {
    std::map<Count, std::set<Key>> placesByElement;
    for (const Oracle::Thread& thread : oracle.threads) {
      if (scene.contains(thread.start.at)) {
        sharedPlace |= !reached.insert({thread.start.at.x, thread.start.at.y}).second;
        insiderLeft |= thread.writes.empty();
        wrongIndex |= thread.start.index != scene.elementAt(thread.start.at);
      }
      for (const auto& [at, index] : thread.writes) {
        outsiderWrote |= !scene.contains(at);
        if (!scene.contains(at)) continue;
        wrongIndex |= index != scene.elementAt(at);
        placesByElement[index].insert({at.x, at.y});
        placesMeet |= placesByElement[index].size() > 1;
      }
    }
  }

  std::set<Key> reached;
  bool sharedPlace = false;
  bool placesMeet = false;
  bool insiderLeft = false;
  bool outsiderWrote = false;
  bool wrongIndex = false;
};

bool blameHolds(const Finding& finding, const Scene& scene, const Oracle& oracle) {
  const Evidence seen(scene, oracle);
  const bool duplicate = finding.code == FindingCode::duplicate;
  Scene withRightCoords = scene;
  if (scene.coords != Coords::flat) withRightCoords.coords = Coords::xy;
  const std::set<Key> rightReach = Evidence(scene, Oracle(withRightCoords)).reached;
  switch (finding.blames) {
    case Part::guard: return finding.code == FindingCode::missed ? seen.insiderLeft : seen.outsiderWrote;
    case Part::index: return duplicate ? seen.placesMeet : seen.wrongIndex;
    case Part::coords: return duplicate ? seen.sharedPlace : seen.reached != rightReach;
    case Part::grid: return duplicate ? seen.sharedPlace && oracle.grid.z > 1 : std::ssize(rightReach) < scene.pixels();
    case Part::block: return duplicate && seen.sharedPlace && scene.block.z > 1;
    default: return false;
  }
}

TEST(Findings, EachHasACauseThatTheOracleConfirms) {
  RandomScenes scenes(2);
  std::set<FindingCode> met;
  for (int i = 0; i < 4000 && !HasFailure(); ++i) {
    const Scene scene = i < 2500 ? scenes.next() : scenes.nextVolume();
    const Oracle oracle(scene);
    for (const Finding& finding : analyse(onCpu(scene)).findings) {
      const std::string message = finding.message().english();
      SCOPED_TRACE(commandLineOf(scene) + "\n" + message);
      met.insert(finding.code);
      EXPECT_FALSE(finding.what.empty() || finding.where.empty() || finding.why.empty());
      EXPECT_EQ(message.find('{'), std::string::npos);
      EXPECT_TRUE(finding.code == FindingCode::launchRefused ? oracle.threads.empty()
                                                             : blameHolds(finding, scene, oracle));
    }
  }
  EXPECT_EQ(met, (std::set{FindingCode::launchRefused, FindingCode::outOfBounds, FindingCode::missed,
                           FindingCode::duplicate, FindingCode::stray, FindingCode::misplaced}));
}

TEST(Findings, SpeakInTheLaunchsOwnNumbers) {
  for (const auto& [options, words] : std::vector<std::pair<std::string, std::string>>{
           {"grid floor", "gridDim.x = 2 reaches 2 × 4 = 8 of 9 columns. Round up: (9 + 4 − 1) / 4 = 3."},
           {"guard x", "thread (0, 1) of block (0, 2) at (0, 5): it writes index 5 * 9 + 0 = 45"},
           {"index block-width", "moves on by 4 for each row, but rows lie 9 apart"},
           {"coords flat grid floor", "The grid has 5 × 8 = 40 threads for 45 pixels."},
           {"coords swapped block 4x4 grid 2x2", "gridDim.x = 2 reaches"},
           {"pitch 12 index pitched guard index", "every index from 45 up. With a pitch of 12"},
           {"size 9x5x3 block 3x5x2 grid floor", "gridDim.z = 1 reaches 1 × 2 = 2 of 3 slices."},
           {"size 4x2x3 block 4x2x2 guard x", "at (0, 0, 3): it writes index (3 * 2 + 0) * 4 + 0 = 24"},
           {"size 1000x1 block 256 guard none", "it has i = 1000, past the last index, 999"},
           {"block 33x32", "33 × 32 = 1056 threads is over the limit of 1024"},
           {"size 3x5 grid floor", "3 / 4 rounds down to 0"}}) {
    EXPECT_CONTAINS(analyse(onCpu(sceneOf(options))).findings.at(0).message().english(), words);
  }
}

std::optional<Fix> fixOf(const Scene& scene) { return findFix(scene, analyse(onCpu(scene)), startOnCpu).finish(); }

Scene withArguments(const Scene& scene, const std::vector<std::string>& arguments) {
  std::vector<Option> options;
  for (std::size_t i = 0; i < arguments.size(); i += 2) options.push_back({arguments[i].substr(2), arguments[i + 1]});
  return applyOptions(scene, options);
}

// Bit i stands for the i-th standard change.
Scene withChanges(Scene scene, unsigned changes) {
  if (changes & 1) scene.guard = Guard::both;
  if (changes & 2) scene.index = scene.chosenPitch ? Index::pitched : Index::rowMajor;
  if (changes & 4) scene.setGrid(GridRule::ceil);
  if (changes & 8) scene.coords = Coords::xy;
  if (changes & 16) scene.block.z = scene.gridByHand.z = 1;
  return scene;
}

TEST(Fixes, AreCleanAndNoFewerChangesWouldDo) {
  RandomScenes scenes(3);
  for (int i = 0; i < 500 && !HasFailure(); ++i) {
    const Scene scene = i < 400 ? scenes.next() : scenes.nextVolume();
    SCOPED_TRACE(commandLineOf(scene));
    const Analysis before = analyse(onCpu(scene));
    const std::optional<Fix> fix = fixOf(scene);
    ASSERT_EQ(fix.has_value(), !before.findings.empty());
    if (!fix) continue;
    const auto mended = [&](const Scene& candidate) {
      const Analysis after = analyse(onCpu(candidate));
      return before.clean() ? after.findings.empty() : after.clean();
    };
    EXPECT_EQ(withArguments(scene, fix->arguments), fix->scene);
    EXPECT_TRUE(mended(fix->scene));
    int fewest = 6;
    int used = 6;
    for (unsigned changes = 1; changes < 32; ++changes) {
      const Scene candidate = withChanges(scene, changes);
      if (candidate == fix->scene) used = std::min(used, std::popcount(changes));
      if (std::popcount(changes) < fewest && mended(candidate)) fewest = std::popcount(changes);
    }
    EXPECT_EQ(used, fewest) << join(fix->arguments, " ");
  }
}

TEST(Fixes, PreferEarlierChangesAndMendRefusals) {
  const auto arguments = [](const char* options) { return join(fixOf(sceneOf(options)).value().arguments, " "); };
  EXPECT_EQ(arguments("size 8x4 grid 3x3 guard none"), "--guard both");
  EXPECT_EQ(arguments("pitch 12"), "--index pitched");
  EXPECT_EQ(arguments("block 32x32x2"), "--block 32x32");
  EXPECT_EQ(arguments("block 64x64"), "--block 16x16");
  EXPECT_EQ(arguments("size 5000x1 block 2048"), "--block 256x1");
  EXPECT_EQ(arguments("size 1x70000 block 1"), "--block 16x16");
  EXPECT_FALSE(fixOf(sceneOf("size 100000x100000 block 64x64")));
}

TEST(Fixes, TheSearchCanBeCancelled) {
  std::stop_source stop;
  stop.request_stop();
  const Scene scene = sceneOf("guard none");
  EXPECT_THROW(findFix(scene, analyse(onCpu(scene)), startOnCpu, stop.get_token()).finish(), Cancelled);
}

}  // namespace
}  // namespace gridlens::test
