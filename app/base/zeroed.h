#pragma once

#include <cstdint>
#include <memory>

namespace gridlens {

std::shared_ptr<void> zeroedBytes(std::uint64_t wanted);

// Zeros that cost no memory until they are written. Throws std::bad_alloc.
template <class T>
std::shared_ptr<T> zeroedArray(std::uint64_t count) {
  return std::static_pointer_cast<T>(zeroedBytes(count * sizeof(T)));
}

}  // namespace gridlens
