#pragma once

// A launch run again with one thing changed, to learn a fact. It works on copies, and has no checks.

#include "app/device/run_check.h"

namespace gridlens {

struct Trial {
  ptx::Device memory;  // as it has left it, with an allocation for each of the launch's regions
  std::unique_ptr<Footprint> footprint;

  bool overruns() const;
};

// Nothing if it cannot be run to its end. With `onlyBlock`, it may be given the memory of an earlier trial to write on.
std::optional<Trial> tryLaunch(const PastLaunch& launch, Dim3 grid, const std::stop_token& stop,
                               std::optional<Dim3> onlyBlock = {}, const ptx::Device* scratch = nullptr);

// The launch with the coverage of this region, as the window would show it. Nothing if it is too large to draw.
std::optional<Trace> drawLaunch(const PastLaunch& launch, Word output, const std::stop_token& stop);

// The bytes of a region that the launch touches in this way when it is run again. None if it cannot be.
ByteRanges bytesTouched(const PastLaunch& launch, const Region& region, Footprint::Touch touch,
                        const std::stop_token& stop);

}  // namespace gridlens
