#include "app/course/puzzle.h"

#include "app/course/dice.h"

namespace gridlens {
namespace {

constexpr std::size_t kCauses = 4;

std::vector<PossibleCause> everyFault(const Scene& right) {
  std::vector<PossibleCause> faults;
  const auto add = [&](Part part, Phrase name, std::string code) -> Scene& {
    faults.push_back({std::move(name), std::move(code), right, {}, part});
    return faults.back().scene;
  };
  const auto guard = [&](Guard value, Phrase name) {
    const std::string line = "if (" + guardExpression({.guard = value}) + ")";
    add(Part::guard, std::move(name), value == Guard::none ? "// no guard" : line).guard = value;
  };
  const auto index = [&](Index value, Phrase name) {
    add(Part::index, std::move(name), indexExpression({.index = value})).index = value;
  };
  const auto coords = [&](Coords value, Phrase name) {
    add(Part::coords, std::move(name), "x = " + coordinateExpression({.coords = value}, 0)).coords = value;
  };
  add(Part::grid, "The grid is rounded down"_t, "blocksX = width / block.x").setGrid(GridRule::floor);
  guard(Guard::onlyX, "The guard checks only x"_t);
  guard(Guard::onlyY, "The guard checks only y"_t);
  guard(Guard::none, "The guard is missing"_t);
  guard(Guard::inclusive, "The guard is off by one"_t);
  guard(Guard::andBoth, "The guard says && for ||"_t);
  guard(Guard::index, "The guard checks only the index"_t);
  index(Index::blockWidth, "The row stride is the block's width"_t);
  index(Index::height, "The row stride is the height"_t);
  index(Index::gridWidth, "The row stride is the grid's width"_t);
  coords(Coords::noBlock, "x and y leave out blockIdx"_t);
  coords(Coords::noThread, "x and y leave out threadIdx"_t);
  coords(Coords::gridDim, "gridDim stands for blockDim"_t);
  coords(Coords::swapped, "x and y are swapped"_t);
  return faults;
}

enum class Look : std::uint8_t { empty, covered, missed, duplicate, idle, stray, outOfBounds };

Phrase describe(Look look) {
  switch (look) {
    case Look::empty: break;
    case Look::covered: return "a pixel written once"_t;
    case Look::missed: return "a missed pixel"_t;
    case Look::duplicate: return "a pixel written more than once"_t;
    case Look::idle: return "an idle thread"_t;
    case Look::stray: return "a stray thread"_t;
    case Look::outOfBounds: return "a thread that writes out of bounds"_t;
  }
  return "no thread"_t;
}

// The coverage map's colours, by (y, x).
using Looks = std::map<std::pair<Count, Count>, Look>;

Looks looksOf(const Trace& trace) {
  const Scene& scene = trace.scene;
  Looks looks;
  forEachRecordRun(trace, [&](Count, std::span<const Record> records) {
    for (const Record& record : records) {
      Look& look = looks[{record.y, record.x}];
      look = std::max(look, record.state() == ThreadState::outOfBounds ? Look::outOfBounds
                            : record.writes()                          ? Look::stray
                                                                       : Look::idle);
    }
  });
  for (Count element = 0; element < scene.elements(); ++element) {
    const Point at = scene.pixelOf(element);
    const std::uint8_t marks = trace.marks().get()[element];
    looks[{at.y, at.x}] = marks & kWrittenAgain ? Look::duplicate : marks & kWritten ? Look::covered : Look::missed;
  }
  return looks;
}

// Empty if the two maps are alike.
Phrase firstDifference(Looks seen, Looks supposed) {
  for (const auto& [cell, look] : supposed) seen.try_emplace(cell, Look::empty);
  for (const auto& [cell, look] : seen) {
    if (supposed[cell] == look) continue;
    return "With that fault there would be {0} at {1}, but the map has {2} there."_t(
        describe(supposed[cell]), positionText(Point{cell.second, cell.first}), describe(look));
  }
  return {};
}

Scene randomScene(Dice& dice) {
  Scene scene;
  scene.width = dice.between(7, 14);
  scene.height = dice.between(5, 9);
  scene.block = {dice.between(3, 5), dice.between(2, 4), 1};
  return scene;
}

}  // namespace

Puzzle makePuzzle(std::uint32_t seed, const Launcher& launch) {
  if (isBlockPuzzle(seed)) return makeBlockPuzzle(seed, launch);
  Dice dice(seed);
  // The fault is drawn first, or those that hide at many sizes would be rare.
  const std::size_t fault = dice.between(0, everyFault({}).size() - 1);
  for (;;) {
    std::vector<PossibleCause> faults = everyFault(randomScene(dice));
    const Trace trace = launch(faults[fault].scene).finish();
    if (analyse(trace).clean()) continue;
    const Looks seen = looksOf(trace);
    Puzzle puzzle{seed, {faults[fault]}, 0};
    dice.shuffle(faults);
    for (PossibleCause& other : faults) {
      other.whyNot = firstDifference(seen, looksOf(launch(other.scene).finish()));
      if (!other.whyNot.empty()) puzzle.causes.push_back(other);
      if (puzzle.causes.size() < kCauses) continue;
      puzzle.answer = dice.between(0, kCauses - 1);
      std::swap(puzzle.causes.front(), puzzle.causes[puzzle.answer]);
      return puzzle;
    }
  }
}

Feedback checkCause(const Puzzle& puzzle, std::size_t chosen) {
  return {chosen == puzzle.answer, puzzle.causes.at(chosen).whyNot};
}

}  // namespace gridlens
