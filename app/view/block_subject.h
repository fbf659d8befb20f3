#pragma once

// What the views of a block are about, worked out from the selection and the position.

#include "app/model/block/replayed_block.h"
#include "app/model/block/replayed_warp.h"
#include "app/view/draw_context.h"

namespace gridlens {

namespace ptx {
struct Race;
}

// The selected thread. Without one, a thread that is worth a look: one that overruns, races or diverges, or else the
// first.
struct Subject {
  explicit Subject(const DrawContext& context);

  std::shared_ptr<const ReplayedBlock> blockRun() const { return result.inside.block(block); }
  std::shared_ptr<const ReplayedWarp> warpRun() const { return result.inside.warpOf(thread); }
  Count idOf(Count threadInBlock) const { return thread - inBlock + threadInBlock; }
  Count idOfLane(int number) const { return thread - lane + number; }
  // "thread (2, 1)"
  Phrase nameOf(Count threadInBlock) const;
  Phrase blockName() const;

  const LaunchResult& result;
  bool isSelected;
  Count thread;
  Count block;
  Count inBlock;
  std::uint32_t warp;
  int lane;
};

// A race that the checks found between two threads of the subject's block.
struct BlockRace {
  const ptx::Race& race;
  Count phase;
  int array;
  Count element;
};
std::optional<BlockRace> raceIn(const Subject& subject, const ReplayedBlock& run);

// Nothing until the user has stepped.
std::optional<Count> chosenPhase(const BlockPosition& position, const ReplayedBlock& run);
std::optional<Count> chosenVisit(const BlockPosition& position, const ReplayedWarp& run);
BlockPosition positionOfVisit(const BlockPosition& from, const ReplayedWarp& run, Count visit);
// The selected thread's next line, or its previous one. Past either end, the position is cleared.
BlockPosition afterLineStep(const DrawContext& context, Count direction);

}  // namespace gridlens
