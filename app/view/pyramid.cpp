#include "app/view/pyramid.h"

#include <algorithm>

#include "app/base/zeroed.h"

namespace gridlens {
namespace {

template <class Combine>
void halveRow(const std::uint8_t* upper, const std::uint8_t* lower, Count width, std::uint8_t* out, Combine combine) {
  for (Count x = 0; x < width / 2; ++x)
    out[x] = combine(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
  if (width % 2 != 0) out[width / 2] = combine(upper[width - 1], upper[width - 1], lower[width - 1], lower[width - 1]);
}

}  // namespace

Pyramid::Pyramid(std::shared_ptr<const std::uint8_t> plane, Count width, Count height, Count pitch, Merge merge) {
  using Byte = std::uint8_t;
  const auto worst = [](Byte a, Byte b, Byte c, Byte d) { return std::max(std::max(a, b), std::max(c, d)); };
  const auto mean = [](Byte a, Byte b, Byte c, Byte d) { return static_cast<Byte>((a + b + c + d + 2) / 4); };
  levels_.push_back({std::move(plane), width, height, pitch});
  while (levels_.back().width > 1 || levels_.back().height > 1) {
    const Level fine = levels_.back();
    const Count columns = ceilDivide(fine.width, 2);
    const Count rows = ceilDivide(fine.height, 2);
    const auto coarse = zeroedArray<Byte>(columns * rows);
    for (Count y = 0; y < rows; ++y) {
      const Byte* upper = fine.bytes.get() + 2 * y * fine.pitch;
      const Byte* lower = 2 * y + 1 < fine.height ? upper + fine.pitch : upper;
      if (merge == Merge::worst) {
        halveRow(upper, lower, fine.width, coarse.get() + y * columns, worst);
      } else {
        halveRow(upper, lower, fine.width, coarse.get() + y * columns, mean);
      }
    }
    levels_.push_back({coarse, columns, rows, columns});
  }
}

}  // namespace gridlens
