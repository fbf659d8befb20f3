#include "app/ptx/device.h"

#include <algorithm>

#include "app/base/zeroed.h"

namespace gridlens::ptx {

const Allocation& Device::allocate(std::int64_t size) {
  allocations.push_back({addressOf(allocations.size()), size, zeroedArray<std::uint8_t>(size)});
  return allocations.back();
}

std::size_t Device::nearest(Word address) const {
  const auto steps =
      static_cast<std::int64_t>(address - addressOf(0) + (Word{1} << (kBufferSpacingBits - 1))) >> kBufferSpacingBits;
  return steps < 0 ? 0 : std::min(static_cast<std::size_t>(steps), allocations.size() - 1);
}

}  // namespace gridlens::ptx
