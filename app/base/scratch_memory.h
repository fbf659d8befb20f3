#pragma once

// Memory that a launch needs beside its buffers. Fresh pages cost more than the work that fills them, so large blocks
// serve the next launch too.

#include "app/base/zeroed.h"

namespace gridlens {

// Unless it `isCleared`, it holds anything. Throws std::bad_alloc.
std::shared_ptr<void> scratchBytes(std::uint64_t bytes, Filling filling, bool isCleared);

template <class T>
std::shared_ptr<T> zeroedScratch(std::uint64_t count, Filling filling) {
  return std::static_pointer_cast<T>(scratchBytes(count * sizeof(T), filling, true));
}

}  // namespace gridlens
