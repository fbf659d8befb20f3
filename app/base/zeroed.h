#pragma once

#include <cstdint>
#include <memory>

namespace gridlens {

// How much of an array is likely to be written.
enum class Filling : std::uint8_t { dense, sparse };

// For std::free. Throws std::bad_alloc.
void* allocateZeroed(std::size_t bytes);
std::shared_ptr<void> zeroedBytes(std::uint64_t wanted, Filling filling = Filling::dense);

// Zeros that cost no memory until they are written. Throws std::bad_alloc.
template <class T>
std::shared_ptr<T> zeroedArray(std::uint64_t count, Filling filling = Filling::dense) {
  return std::static_pointer_cast<T>(zeroedBytes(count * sizeof(T), filling));
}

}  // namespace gridlens
