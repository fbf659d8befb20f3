#pragma once

// One kernel and block, launched at every size up to a limit.

#include "app/base/task.h"
#include "app/checks/fix.h"

namespace gridlens {

// `lucky` gives the right picture from a faulty launch.
enum class SizeVerdict : std::uint8_t { clean, lucky, fails };
GRIDLENS_NAMES(SizeVerdict, "clean", "lucky", "fails")

struct Sweep {
  Count width = 0;
  Count height = 0;
  Provenance provenance;
  std::vector<SizeVerdict> verdicts;  // 1x1, 2x1, ... and then the next height

  // Sizes are Points here: x is the width and y the height, both from 1.
  SizeVerdict at(Point size) const { return verdicts.at((size.y - 1) * width + size.x - 1); }
  Count count(SizeVerdict verdict) const;
  // The first size in the order of `verdicts` that is at least this bad.
  std::optional<Point> first(SizeVerdict atLeast) const;
};

// The scene at another size. Its rows keep their padding, and a grid that was set by hand stays.
Scene resized(Scene scene, Point size);

// Throws BadInput when the sweep would take too long.
Task<Sweep> sweepSizes(Scene scene, Point largest, Launcher launch);

}  // namespace gridlens
