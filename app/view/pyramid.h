#pragma once

#include <memory>

#include "app/model/image.h"

namespace gridlens {

// A plane of bytes and its halvings down to one byte, so that drawing reads no more cells than it has pixels.
class Pyramid {
 public:
  enum class Merge : std::uint8_t { worst, mean };

  Pyramid() = default;
  Pyramid(std::shared_ptr<const std::uint8_t> plane, Count width, Count height, Count pitch, Merge merge);

  Count width() const { return levels_.front().width; }
  Count height() const { return levels_.front().height; }
  int levels() const { return static_cast<int>(levels_.size()); }
  // At level n, one byte stands for 2^n by 2^n cells.
  std::uint8_t at(int level, Count x, Count y) const {
    const Level& plane = levels_[level];
    return plane.bytes.get()[y * plane.pitch + x];
  }

 private:
  struct Level {
    std::shared_ptr<const std::uint8_t> bytes;
    Count width, height, pitch;
  };

  std::vector<Level> levels_;
};

}  // namespace gridlens
