#pragma once

#include "app/model/trace.h"
#include "app/view/geometry.h"

namespace gridlens {

// Where blocks and threads stand on the launch map. Layers of z lie side by side, and a long 1D grid wraps.
// Lengths are in threads' boxes.
class LaunchLayout {
 public:
  LaunchLayout() = default;
  explicit LaunchLayout(const Trace& trace);

  Count columns() const { return columns_; }
  Count rows() const { return rows_; }
  Point slotOf(Dim3 block) const;
  std::optional<Dim3> blockAt(Point slot) const;

  // The same arrangement without gaps: one cell for each thread.
  Point packedBlock() const { return {Count{block_.x} * block_.z, block_.y}; }
  Point packedCell(Dim3 block, Dim3 thread) const;
  std::optional<Count> threadAtPacked(Point cell) const;

  Vec2 slotSize() const;
  Vec2 extent() const { return slotSize() * Vec2(columns_, rows_); }
  double padding() const { return padding_; }
  Rect blockBox(Dim3 block) const;
  Rect threadBox(Dim3 block, Dim3 thread) const;
  // The thread nearest to a point within its block's slot.
  std::optional<Count> threadNear(Vec2 point) const;

 private:
  Dim3 grid_;
  Dim3 block_;
  Count columns_ = 1;
  Count rows_ = 1;
  bool wraps_ = false;
  double padding_ = 0;
};

}  // namespace gridlens
