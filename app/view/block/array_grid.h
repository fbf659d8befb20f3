#pragma once

// An array as a grid of cells, or a part of a large one.

#include "app/model/block/replayed_block.h"
#include "app/view/block/block_view.h"

namespace gridlens {

// How the block views paint an element.
struct BlockLooks {
  explicit BlockLooks(const Palette& palette);
  Cell of(const ElementUse& use) const { return !use.writers ? read : use.readers ? both : written; }

  Cell untouched, unwritten, kept, read, written, both, raced, outside;
};

class ArrayGrid {
 public:
  // Shows the columns and rows of `shown`, out of rows that are `pitch` long.
  ArrayGrid(Count count, Count pitch, CellRange shown) : count_(count), pitch_(pitch), shown_(shown) {}
  // In its declared shape. A list wraps after `longestRow`.
  static ArrayGrid ofShared(const BlockArray& array, Count longestRow);
  // All of a small buffer, and of a large one the part around these elements.
  static ArrayGrid ofBuffer(const BufferShape& shape, std::span<const Count> elements);

  Vec2 cells() const { return {shown_.x1 - shown_.x0, shown_.y1 - shown_.y0}; }
  bool isCropped() const { return shown_.y0 > 0 || shown_.x1 - shown_.x0 < pitch_ || shown_.y1 * pitch_ < count_; }
  Count firstElement() const { return shown_.y0 * pitch_ + shown_.x0; }
  std::optional<Rect> rectOf(Count element) const;
  std::optional<Count> elementAt(Vec2 point) const;

  using Marks = std::vector<std::pair<Count, Cell>>;
  // Where cells are too small to draw they merge, and the last mark among them wins. `textOf` may be null.
  void draw(const BlockStage& stage, const std::function<Cell(Count)>& lookOf, const Marks& marks,
            const std::function<std::string(Count)>& textOf) const;
  // One line around all of these.
  void outline(const BlockStage& stage, std::span<const Count> elements) const;

  Rect place;                    // on the canvas
  std::size_t longestLabel = 1;  // at least; grids that share it have labels of one size

 private:
  Vec2 cellSize() const { return place.size() / cells(); }
  std::optional<Point> cellOf(Count element) const;

  Count count_;
  Count pitch_;
  CellRange shown_;
};

// As few characters as tell values apart in a cell: "7", ".25", "1e9".
std::string shortValue(const DataType& type, const std::uint8_t* element);

}  // namespace gridlens
