#pragma once

// The parts of the shared view. shared_view.cpp lays them out, and shared_words.cpp says what they show.

#include "app/view/block/array_grid.h"
#include "app/view/block_subject.h"

namespace gridlens {

// The block at the end of one phase.
struct SharedMoment {
  explicit SharedMoment(const DrawContext& context);

  const ArrayUse& useOf(int array, Count inPhase) const { return run->useIn(inPhase)[array]; }
  // What the selected thread touches in a phase.
  std::vector<Count> ownElements(int array, Count inPhase) const;
  bool showsRace() const { return race && race->phase == phase; }
  // Those that threads race for in the phase of the race.
  std::vector<Count> racedElements() const;
  // The indices past either end of a __shared__ array that the block uses in a phase, in order.
  std::vector<Count> outsideOf(int array, Count inPhase) const;
  bool showsOverrun() const { return !run->history.phases[phase].outside.empty(); }
  // With room for what the block uses past its end, up to its own length again.
  BlockArray withOverrun(int array) const;

  Subject subject;
  std::shared_ptr<const ReplayedBlock> run;
  std::optional<BlockRace> race;
  bool stacked;
  Count phase;
};

BlockWords sharedWords(const DrawContext& context, const SharedMoment& moment);
Phrase elementStory(const SharedMoment& moment, int array, Count element, Count phase);

// One array at the end of a phase. The grid has its place.
void drawArray(BlockStage& stage, const SharedMoment& moment, const ArrayGrid& grid, int array, Count phase);
// A row for each phase, with lines from what a thread read to what it wrote.
void drawStack(BlockStage& stage, const SharedMoment& moment, int array, Rect area);
Count stackRows(const ReplayedBlock& run);
// The two accesses, and the gap between them where a barrier belongs.
void drawRace(BlockStage& stage, const SharedMoment& moment, Rect area);

}  // namespace gridlens
