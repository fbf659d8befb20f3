#include "app/ptx/device.h"

#include <algorithm>

#include "app/base/zeroed.h"

namespace gridlens::ptx {

const Allocation& Device::allocate(std::int64_t size) {
  allocations.push_back({addressOf(allocations.size()), size, zeroedArray<std::uint8_t>(size)});
  return allocations.back();
}

std::size_t Device::nearest(Word address) const {
  // An address that has wrapped below 0 is before them all.
  const auto at = static_cast<std::int64_t>(address);
  const auto start = [](const Allocation& allocation) { return static_cast<std::int64_t>(allocation.address); };
  const auto after = std::ranges::upper_bound(allocations, at, {}, start);
  const auto number = static_cast<std::size_t>(after - allocations.begin());
  if (number == 0) return 0;
  const bool isNearerNext = after != allocations.end() && start(*after) - at <= at - start(after[-1]) - after[-1].size;
  return isNearerNext ? number : number - 1;
}

}  // namespace gridlens::ptx
