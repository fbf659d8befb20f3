#pragma once

#include "app/model/hardware/wording.h"
#include "app/view/draw_context.h"

namespace gridlens {

enum class BlockColors : std::uint8_t { sm, start };
GRIDLENS_NAMES(BlockColors, "sm", "start")

// What the lenses show beyond a DrawContext. Whoever owns the context fills in the parts that its lenses need.
struct LensData {
  std::shared_ptr<const WarpAnalysis> warps;  // of the context's result
  std::optional<WarpLanes> warp;
  Multiprocessor sm = defaultArchitecture();
  KernelNeeds needs;
  std::shared_ptr<const Schedule> schedule;  // perhaps of another launch, as is the measurement
  std::shared_ptr<const Measurement> measurement;
  BlockColors colors = BlockColors::start;

  // Fetches that thread's warp, or the first if there is no such thread, unless it is here. Throws EngineFailure.
  void showWarpOf(const Trace& trace, Count thread);
  // Whether all that this lens shows is here.
  bool serves(Lens lens) const;
  bool hasScheduleOf(const Scene& scene) const { return schedule && sameLaunch(schedule->scene, scene); }
};

}  // namespace gridlens
