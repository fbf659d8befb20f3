#pragma once

#include <memory>

#include "app/model/data_type.h"
#include "app/model/made_up_values.h"
#include "app/ptx/launch.h"
#include "kernels/expressions.h"

namespace gridlens {

// How a buffer is drawn: rows of elements, with the slices of a volume one below the other.
struct BufferShape {
  Count width = 1;
  Count height = 1;  // of a slice
  Count depth = 1;
  Count pitch = 1;
  Count channels = 1;  // elements in a row that make one pixel of its picture

  Count rows() const { return height * depth; }
  Count elements() const { return pitch * rows(); }
  bool contains(Point at) const { return at.x >= 0 && at.y >= 0 && at.x < width && at.y < rows(); }
  Count elementAt(Point at) const { return at.y * pitch + at.x; }
  Point pixelOf(Count element) const { return {element % pitch, element / pitch}; }
  // Between x, y and z, which may lie outside, and the place whose y is the row.
  Point placeOf(Triple<Count> at) const { return {at.x, rowOf(at.y, at.z, height, depth)}; }
  Triple<Count> coordinatesOf(Point at) const;

  friend bool operator==(const BufferShape&, const BufferShape&) = default;
};

// What a buffer holds before the launch.
enum class Contents : std::uint8_t { zeros, pixels, seeded };

// The elements [first, last] that an access touches. They may lie outside the buffer.
struct ElementRange {
  Count first = 0;
  Count last = 0;
};

struct Buffer {
  std::string name;
  DataType type;
  BufferShape shape;
  Contents contents = Contents::zeros;
  bool sizeInferred = false;
  std::shared_ptr<const std::uint8_t> values;  // after the launch; null if a refused one is too large to hold
  // These replace `contents`, which still tells an input from an output.
  std::optional<MadeUpValues> madeUp;

  Count count() const { return shape.elements(); }
  Count bytes() const { return count() * type.bytes; }
  bool isOutside(const ptx::Access& access) const {
    return !access.performed && (access.offset < 0 || access.offset > bytes() - access.bytes);
  }
  ElementRange elementsOf(const ptx::Access& access) const;

  friend bool operator==(const Buffer&, const Buffer&) = default;
};

// "image[41]", or "image[40…43]" for a vector access.
std::string elementText(const Buffer& buffer, const ptx::Access& access);
// "9x5", or "9x5x3" for a volume.
std::string sizeText(const BufferShape& shape);
// "(5, 4)", or "(5, 4, 2)" in a volume.
std::string positionText(const BufferShape& shape, Point at);

}  // namespace gridlens
