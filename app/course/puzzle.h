#pragma once

// Find the bug: a launch with one fault, to be named from its map and output alone.

#include "app/course/checker.h"
#include "app/model/fix.h"

namespace gridlens {

// One of the causes on offer.
struct Suspect {
  Phrase name;
  std::string code;  // the faulty line
  Scene scene;       // the puzzle's size and block with this fault
  Phrase alibi;      // a cell that would look different if this were the cause; empty for the culprit
};

struct Puzzle {
  std::uint32_t seed = 0;
  std::vector<Suspect> suspects;
  std::size_t culprit = 0;

  const Scene& scene() const { return suspects.at(culprit).scene; }
};

// The same seed gives the same puzzle on every machine. Each suspect was launched, and only the culprit's map has the
// puzzle's colours.
Puzzle makePuzzle(std::uint32_t seed, const Launcher& launch);
Feedback checkSuspect(const Puzzle& puzzle, std::size_t chosen);

}  // namespace gridlens
