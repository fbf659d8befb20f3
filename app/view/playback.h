#pragma once

#include "app/model/hardware/schedule.h"
#include "app/model/trace.h"

namespace gridlens {

enum class StepUnit : std::uint8_t { thread, warp, block };
GRIDLENS_NAMES(StepUnit, "thread", "warp", "block")

// A cursor over a finished Trace. Blocks take turns, and each runs its threads in order.
struct Playback {
  std::optional<Count> threadsRun;  // nothing once all have run
  StepUnit unit = StepUnit::block;
  bool shuffled = false;
  std::shared_ptr<const Schedule> recorded;  // with `shuffled`, the order in which a GPU started the blocks

  bool hasRun(const Trace& trace, Count thread) const;
  // The thread that runs after this many others.
  Count threadAt(const Trace& trace, Count turn) const;

  Count steps(const Trace& trace) const;
  Count stepsDone(const Trace& trace) const;
  void seek(const Trace& trace, Count done);
};

// What a playback must not be taken to mean.
Phrase orderCaveat();

}  // namespace gridlens
