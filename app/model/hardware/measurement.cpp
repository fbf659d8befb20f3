#include "app/model/hardware/measurement.h"

namespace gridlens {

const ShapeTiming* Measurement::fastest(std::optional<Timing> ShapeTiming::* indexing) const {
  const ShapeTiming* best = nullptr;
  double shortest = 0;
  for (const ShapeTiming& shape : shapes) {
    const std::optional<Timing>& timing = shape.*indexing;
    if (!timing || (best && timing->microseconds >= shortest)) continue;
    best = &shape;
    shortest = timing->microseconds;
  }
  return best;
}

}  // namespace gridlens
