#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "app/base/error.h"

namespace gridlens {

inline void throwIfStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

// The cores in use: all, or GRIDLENS_THREADS of them. With 1, parallelFor starts no thread.
int coreCount();

// Calls body(begin, end) for pieces of [0, count), `grain` long, on all cores, and rethrows the first exception.
// The pieces start in rising order. While another caller holds the cores, the pieces run on the calling thread.
void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& body,
                 const std::stop_token& stop = {});

}  // namespace gridlens
