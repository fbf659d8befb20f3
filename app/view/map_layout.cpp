#include "app/view/map_layout.h"

#include <cmath>

namespace gridlens {
namespace {

constexpr double kWantedAspect = 2.2;
constexpr Count kLongestUnwrapped = 24;

double ratioOf(double a, double b) { return std::max(a / b, b / a); }

}  // namespace

Count MapLayout::rowLengthFor(Triple<Count> span, Count blockWidth) {
  if (span.x <= std::max(kLongestUnwrapped, 4 * span.y)) return span.x;
  const double wanted = std::sqrt(kWantedAspect * static_cast<double>(span.x * span.y));
  Count best = std::llround(wanted);
  double least = 1.6;
  for (Count length = best / 2; length <= std::llround(wanted * 2); ++length) {
    const double ratio = ratioOf(static_cast<double>(length), wanted);
    if (ratio >= least || (length % blockWidth != 0 && blockWidth % length != 0)) continue;
    best = length;
    least = ratio;
  }
  return best;
}

MapLayout::MapLayout(const BufferShape& shape, Triple<Count> span, Count rowLength)
    : shape_(shape), span_(span), size_{span.x, span.y}, tile_(size_), wraps_(shape.rows() == 1 && rowLength < span.x) {
  if (wraps_) size_ = {rowLength, ceilDivide(span.x, rowLength) * span.y};
  if (shape.depth == 1) return;
  const double columns =
      std::sqrt(kWantedAspect * static_cast<double>(span.z * (span.y + 1)) / static_cast<double>(span.x + 1));
  const Count down = ceilDivide(span.z, std::clamp<Count>(std::llround(columns + 0.7), 1, span.z));
  across_ = ceilDivide(span.z, down);
  const Count room = std::max(span.y * down / 8, down == 1 ? ceilDivide(span.x * across_, 16) : span.x * across_ / 20);
  const Point gap{ceilDivide(span.x, 12), std::clamp<Count>(room, 1, span.y / 2 + 1)};
  tile_ = {span.x + gap.x, span.y + gap.y};
  size_ = {across_ * tile_.x - gap.x, down * tile_.y};
}

std::optional<Point> MapLayout::cellOfFolded(Point place) const {
  if (place.x < 0 || place.y < 0) return std::nullopt;
  const auto [x, y, z] = shape_.coordinatesOf(place);
  if (x >= span_.x || y >= span_.y || z >= span_.z) return std::nullopt;
  if (wraps_) return Point{x % size_.x, x / size_.x * span_.y + y};
  return Point{z % across_ * tile_.x + x, z / across_ * tile_.y + y};
}

std::optional<Point> MapLayout::placeAtFolded(Point cell) const {
  if (!ifInside(cell)) return std::nullopt;
  Triple<Count> at{cell.x % tile_.x, cell.y % tile_.y, cell.y / tile_.y * across_ + cell.x / tile_.x};
  if (wraps_) at = {cell.y / span_.y * size_.x + cell.x, at.y, 0};
  return at.x < span_.x && at.y < span_.y && at.z < span_.z ? std::optional(shape_.placeOf(at)) : std::nullopt;
}

std::optional<Count> MapLayout::columnNumber(Count column) const {
  return column % tile_.x < span_.x ? std::optional(column % tile_.x) : std::nullopt;
}

std::optional<Count> MapLayout::rowNumber(Count row) const {
  const Count y = row % tile_.y;
  if (wraps_) return y == 0 ? std::optional(row / span_.y * size_.x) : std::nullopt;
  return y < span_.y ? std::optional(y) : std::nullopt;
}

Rect MapLayout::sliceBox(Count z) const {
  return Rect::at({z % across_ * tile_.x, z / across_ * tile_.y}, {span_.x, span_.y});
}

}  // namespace gridlens
