#pragma once

#include <array>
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

// Row after row.
struct Image {
  Count width = 0;
  Count height = 0;
  std::vector<std::uint8_t> pixels;                 // grey
  std::vector<std::array<std::uint8_t, 3>> colors;  // red, green and blue; empty for a grey image

  friend bool operator==(const Image&, const Image&) = default;
};

}  // namespace gridlens
