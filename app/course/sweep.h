#pragma once

// One kernel and block, launched at every size up to a limit.

#include <atomic>

#include "app/model/fix.h"

namespace gridlens {

// `lucky` gives the right picture from a faulty launch.
enum class SizeOutcome : std::uint8_t { clean, lucky, fails };
GRIDLENS_NAMES(SizeOutcome, "clean", "lucky", "fails")

struct Sweep {
  Count width = 0;
  Count height = 0;
  Provenance provenance;
  std::vector<SizeOutcome> outcomes;  // 1x1, 2x1, ... and then the next height

  // Sizes are Points here: x is the width and y the height, both from 1.
  SizeOutcome at(Point size) const { return outcomes.at((size.y - 1) * width + size.x - 1); }
  Count count(SizeOutcome outcome) const;
  // The first size in the order of `outcomes` that is at least this bad.
  std::optional<Point> first(SizeOutcome atLeast) const;
};

// The scene at another size. Its rows keep their padding, and a grid that was set by hand stays.
Scene resized(Scene scene, Point size);

// Throws Cancelled, or BadInput when the sweep would take too long. `done` counts the sizes tried so far.
Sweep sweepSizes(const Scene& scene, Point largest, const Launcher& launch, const std::stop_token& stop = {},
                 std::atomic<Count>* done = nullptr);

}  // namespace gridlens
