#pragma once

#include "app/ptx/launch.h"

namespace gridlens::ptx {

// A launch that the interpreter has run to its end. Nothing guards it on the GPU, so it must have had no fault.
struct CheckedLaunch {
  std::string text;                     // the PTX of `launch.module`
  Launch launch;                        // of its limits, only the time counts
  std::map<std::size_t, int> pointers;  // where in the parameters the address of which buffer belongs
  Device before;                        // the buffers, and then the module's variables
  Device after;
};

struct GpuResult {
  Device memory;  // as the launch leaves it, laid out as `after`
  double milliseconds = 0;
};

// Runs the PTX unchanged on the first GPU, and a few times more from the same input to time it. What the kernel
// prints is dropped. Throws EngineFailure, which says why there is no GPU or why it cannot run this.
GpuResult runOnGpu(const CheckedLaunch& checked);

}  // namespace gridlens::ptx
