#pragma once

// Find the bug: a launch with one fault, to be named from its map and output alone.

#include "app/checks/fix.h"
#include "app/course/checker.h"

namespace gridlens {

// One of the causes on offer.
struct PossibleCause {
  Phrase name;
  std::string code;         // the faulty line
  Scene scene;              // the puzzle's size and block with this fault
  Phrase whyNot;            // a cell that would look different if this were the cause; empty for the answer
  Part part = Part::other;  // of the lesson kernel, that the faulty line is
  int line = 0;             // its number, in a kernel from a file
};

struct Puzzle {
  std::uint32_t seed = 0;
  std::vector<PossibleCause> causes;
  std::size_t answer = 0;
  Phrase purpose;  // what the kernel of a puzzle inside a block is meant to do; empty for the others

  bool isInBlock() const { return !purpose.empty(); }
  const Scene& scene() const { return causes.at(answer).scene; }
};

// The same seed gives the same puzzle on every machine. Each cause was launched, and only the answer's map has the
// puzzle's colours.
Puzzle makePuzzle(std::uint32_t seed, const Launcher& launch);
// What makePuzzle gives for these seeds: a lesson's kernel with one wrong line. Only the answer has the puzzle's
// symptoms.
constexpr std::uint32_t kFirstBlockPuzzle = 100000;
constexpr std::uint32_t kBlockPuzzles = 100000;
constexpr bool isBlockPuzzle(std::size_t seed) {
  return seed >= kFirstBlockPuzzle && seed < kFirstBlockPuzzle + kBlockPuzzles;
}
Puzzle makeBlockPuzzle(std::uint32_t seed, const Launcher& launch);
// What gridlens finds and where, but not why.
Phrase symptomsOf(const Trace& trace, const Analysis& analysis);
Feedback checkCause(const Puzzle& puzzle, std::size_t chosen);

}  // namespace gridlens
