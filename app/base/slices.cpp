#include "app/base/slices.h"

#include <algorithm>

namespace gridlens {

Task<Done> parallelForInSlices(Phrase what, std::int64_t count, std::int64_t grain,
                               std::function<void(std::int64_t, std::int64_t)> body, std::stop_token stop) {
  if (coreCount() > 1) {
    parallelFor(count, grain, body, stop);
    co_return Done();
  }
  grain = std::max<std::int64_t>(grain, 1);
  for (std::int64_t begin = 0; begin < count; begin += grain) {
    const TaskProgress progress{what, static_cast<double>(begin) / static_cast<double>(count)};
    if (begin > 0) co_yield progress;
    throwIfStopped(stop);
    body(begin, std::min(count, begin + grain));
  }
  co_return Done();
}

}  // namespace gridlens
