// Threads would need headers that course sites do not send.

#include <algorithm>

#include "app/base/parallel.h"

namespace gridlens {

int coreCount() { return 1; }

void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& body,
                 const std::stop_token& stop) {
  grain = std::max<std::int64_t>(grain, 1);
  for (std::int64_t begin = 0; begin < count; begin += grain) {
    throwIfStopped(stop);
    body(begin, std::min(count, begin + grain));
  }
}

}  // namespace gridlens
