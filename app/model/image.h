#pragma once

#include <cstdint>
#include <vector>

namespace gridlens {

// Counts, ids and offsets. Signed and wide, so that arithmetic on them holds no surprises.
using Count = std::int64_t;

constexpr Count ceilDivide(Count amount, Count by) { return amount / by + (amount % by != 0 ? 1 : 0); }

struct Point {
  Count x = 0;
  Count y = 0;

  friend bool operator==(const Point&, const Point&) = default;
};

// Grey pixels, row after row.
struct Image {
  Count width = 0;
  Count height = 0;
  std::vector<std::uint8_t> pixels;

  friend bool operator==(const Image&, const Image&) = default;
};

}  // namespace gridlens
