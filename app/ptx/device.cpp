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
  std::size_t best = number - 1;
  std::int64_t distance = at - start(after[-1]) - after[-1].size;
  if (distance < 0) return best;
  // An unsigned index that has wrapped below 0 is just before its allocation, but for 2^32 elements.
  for (const std::int64_t elementBytes : {0, 4, 8, 16}) {
    const std::int64_t meant = at - (elementBytes << 32);
    const auto next = std::ranges::upper_bound(allocations, meant, {}, start);
    if (next == allocations.end() || start(*next) - meant >= distance) continue;
    best = static_cast<std::size_t>(next - allocations.begin());
    distance = start(*next) - meant;
  }
  return best;
}

}  // namespace gridlens::ptx
