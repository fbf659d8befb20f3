#pragma once

// How fast the plain kernel ran on a GPU.

#include "app/model/hardware/schedule.h"

namespace gridlens {

constexpr int kWarmUpRuns = 3;
constexpr int kTimedRuns = 21;

struct Timing {
  double microseconds = 0;  // the median
  Count bytes = 0;          // read and written

  double gigabytesPerSecond() const { return microseconds > 0 ? static_cast<double>(bytes) / microseconds / 1e3 : 0; }
};

// One block shape under both kinds of indexing. A launch that is refused or leaves its buffers has no timing.
struct ShapeTiming {
  Dim3 block;
  std::optional<Timing> xy;
  std::optional<Timing> flat;  // as many threads in a 1D block
};

struct Measurement {
  Origin origin;
  Scene scene;
  std::optional<Timing> own;  // the scene just as it is
  std::vector<ShapeTiming> shapes;
  Timing copy;  // of as many pixels, from device to device

  // Null if nothing was timed.
  const ShapeTiming* fastest(std::optional<Timing> ShapeTiming::* indexing) const;
};

}  // namespace gridlens
