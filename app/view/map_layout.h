#pragma once

#include <optional>

#include "app/model/buffer.h"
#include "app/view/geometry.h"

namespace gridlens {

// Which cell of a plot shows which place. An image lies as it is, a long array wraps into rows, and the slices of a
// volume stand side by side, each with room for its name below.
class MapLayout {
 public:
  MapLayout() = default;
  // `span` is the shape with what overhangs it. An array's rows hold `rowLength` cells.
  MapLayout(const BufferShape& shape, Triple<Count> span, Count rowLength);

  // One that fills a wide plot, and in which blocks of this width end where rows do.
  static Count rowLengthFor(Triple<Count> span, Count blockWidth);

  const BufferShape& shape() const { return shape_; }
  Point size() const { return size_; }
  bool wraps() const { return wraps_; }
  bool isPlain() const { return !wraps_ && shape_.depth == 1; }
  Count slices() const { return span_.z; }

  // Nothing for a place beyond the plot, or a cell in a gap.
  std::optional<Point> cellOf(Point place) const { return isPlain() ? ifInside(place) : cellOfFolded(place); }
  std::optional<Point> placeAt(Point cell) const { return isPlain() ? ifInside(cell) : placeAtFolded(cell); }
  // What the rulers say: x or y, but beside an array's row its first index.
  std::optional<Count> columnNumber(Count column) const;
  std::optional<Count> rowNumber(Count row) const;
  // With its overhang.
  Rect sliceBox(Count z) const;

  // Calls visit(first place, its cell, count) for the runs of the shape's elements that lie in one row of cells.
  template <class Visit>
  void forEachRun(const Visit& visit) const {
    const Count length = wraps_ ? size_.x : shape_.width;
    for (Count y = 0; y < shape_.rows(); ++y) {
      for (Count x = 0; x < shape_.width; x += length) {
        visit(Point{x, y}, cellOf({x, y}).value_or(Point()), std::min(length, shape_.width - x));
      }
    }
  }

 private:
  std::optional<Point> ifInside(Point at) const {
    return at.x >= 0 && at.y >= 0 && at.x < size_.x && at.y < size_.y ? std::optional(at) : std::nullopt;
  }
  std::optional<Point> cellOfFolded(Point place) const;
  std::optional<Point> placeAtFolded(Point cell) const;

  BufferShape shape_;
  Triple<Count> span_;
  Point size_{1, 1};
  Point tile_{1, 1};  // a slice with its gaps
  Count across_ = 1;
  bool wraps_ = false;
};

}  // namespace gridlens
