#pragma once

// What a launch would do with more blocks.

#include "app/device/trial.h"

namespace gridlens {

struct LargerGrid {
  Dim3 grid;  // the least that does all the work which the kernel's guard lets through
  // False if the next block works and overruns, or if no guard was found. `grid` is then the launch's own.
  bool isGuarded = true;
  bool nextBlockFitsInPart = false;  // so a part of the data is left over, which only a guard could take
};

// Tries single blocks beyond the grid, along each axis that the kernel reads.
LargerGrid findLargerGrid(const PastLaunch& launch, const std::stop_token& stop);

struct ExtraWork {
  ByteRanges bytes;
  bool changesValues = false;  // or else they hold already what it would store
};

// What the larger grid writes or updates of a region, beyond the launch's own. Nothing if it overruns, or does no work
// that the launch's own does not do.
ExtraWork extraWorkOf(const PastLaunch& launch, Dim3 larger, const Region& region, const std::stop_token& stop);

}  // namespace gridlens
