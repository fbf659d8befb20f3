#pragma once

// Global memory. It outlives a launch.

#include <memory>
#include <span>
#include <vector>

#include "app/ptx/byte_set.h"
#include "app/ptx/type.h"

namespace gridlens::ptx {

// Allocations lie so far apart that a stray address is still nearest to its own.
inline constexpr int kBufferSpacingBits = 40;
constexpr Word addressOf(std::size_t allocation) { return (Word{256} + allocation) << kBufferSpacingBits; }

struct Allocation {
  Word address = 0;
  std::int64_t size = 0;
  std::shared_ptr<std::uint8_t> data;
  std::shared_ptr<ByteSet> written;  // null if all of it counts as written
  // Bytes that hold an undefined value count as unwritten. Of those, these were computed from one. May be null.
  std::shared_ptr<ByteSet> computed;

  std::span<std::uint8_t> bytes() const { return {data.get(), static_cast<std::size_t>(size)}; }
};

// A copy shares its bytes with the original.
struct Device {
  // Adds zeros, at the addressOf() their number.
  const Allocation& allocate(std::int64_t size);
  // There must be one.
  std::size_t nearest(Word address) const;

  std::vector<Allocation> allocations;  // in order of address
};

}  // namespace gridlens::ptx
