#include "app/course/puzzle.h"

#include <gtest/gtest.h>

#include <set>

#include "tests/course/launched.h"

namespace gridlens::test {
namespace {

// What a student can see without any label: each pixel's writes, and the state of the threads beside the image.
std::set<std::tuple<Count, Count, int>> picture(const Scene& scene) {
  const Trace trace = launchOnCpu(scene);
  std::set<std::tuple<Count, Count, int>> cells;
  for (Count i = 0; i < scene.pixels(); ++i) {
    cells.emplace(i % scene.width, i / scene.width, trace.marks().get()[i] & (kWritten | kWrittenAgain));
  }
  for (Count i = 0; i < trace.records; ++i) {
    const MapCell cell = cellOfRecord(trace, i);
    if (!scene.contains(cell.at)) cells.emplace(cell.at.x, cell.at.y, static_cast<int>(cell.record.value().state()));
  }
  return cells;
}

TEST(Puzzle, OnlyTheAnswerFitsThePicture) {
  std::set<std::string> causes;
  std::set<std::size_t> positions;
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Puzzle puzzle = makePuzzle(seed, startOnCpu);
    ASSERT_EQ(puzzle.causes.size(), 4U);
    EXPECT_FALSE(Launched(puzzle.scene()).analysis.clean());
    for (std::size_t i = 0; i < puzzle.causes.size(); ++i) {
      const Feedback feedback = checkCause(puzzle, i);
      EXPECT_EQ(feedback.right, picture(puzzle.causes[i].scene) == picture(puzzle.scene()));
      EXPECT_EQ(feedback.right, feedback.hint.empty());
    }
    causes.insert(puzzle.causes[puzzle.answer].name.english());
    positions.insert(puzzle.answer);
  }
  EXPECT_EQ(causes.size(), 14U);
  EXPECT_EQ(positions.size(), 4U);
}

TEST(BlockPuzzle, OnlyTheAnswerHasItsSymptoms) {
  std::set<std::string> answers;
  std::set<std::string> kernels;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    // Launches are needed only for the wrong causes' words, which are checked once for each kernel.
    const Puzzle puzzle = makeBlockPuzzle(seed, [](const Scene& /*scene*/) { return startOnCpu({}); });
    answers.insert(puzzle.purpose.english() + puzzle.causes[puzzle.answer].name.english());
    if (!kernels.insert(puzzle.purpose.english()).second) continue;
    const Puzzle launched = makeBlockPuzzle(seed, startOnCpu);
    EXPECT_EQ(launched.scene(), puzzle.scene());
    std::set<std::string> symptoms{""};
    for (std::size_t i = 0; i < launched.causes.size(); ++i) {
      const Launched faulty(launched.causes[i].scene);
      const std::string seen = symptomsOf(faulty.trace, faulty.analysis).english();
      EXPECT_TRUE(symptoms.insert(seen).second) << seen;
      const Feedback feedback = checkCause(launched, i);
      EXPECT_EQ(feedback.hint.english().ends_with(seen), !feedback.right);
    }
  }
  EXPECT_EQ(answers.size(), 16U);
}

TEST(Puzzle, IsTheSameForTheSameSeed) {
  EXPECT_EQ(makePuzzle(7, startOnCpu).scene(), makePuzzle(7, startOnCpu).scene());
  EXPECT_NE(makePuzzle(7, startOnCpu).scene(), makePuzzle(8, startOnCpu).scene());
}

}  // namespace
}  // namespace gridlens::test
