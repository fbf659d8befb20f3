#include "app/model/buffer.h"

#include <algorithm>

#include "app/model/scene.h"

namespace gridlens {

ElementRange Buffer::elementsOf(const ptx::Access& access) const {
  const auto element = [&](Count offset) { return offset / type.bytes - (offset % type.bytes < 0 ? 1 : 0); };
  return {element(access.offset), element(std::min(access.offset, INT64_MAX - access.bytes) + access.bytes - 1)};
}

std::string elementText(const Buffer& buffer, const ptx::Access& access) {
  const auto [first, last] = buffer.elementsOf(access);
  return buffer.name + "[" + std::to_string(first) + (last > first ? "…" + std::to_string(last) : "") + "]";
}

Triple<Count> BufferShape::coordinatesOf(Point at) const {
  if (depth == 1) return {at.x, at.y, 0};
  if (at.y < kFirstRowBelow) return {at.x, at.y % height, at.y / height};
  return {at.x, height + (at.y - kFirstRowBelow) % kRowsBelowSlice, (at.y - kFirstRowBelow) / kRowsBelowSlice};
}

std::string sizeText(const BufferShape& shape) {
  return sizeText(shape.width, shape.height) + (shape.depth > 1 ? "x" + std::to_string(shape.depth) : "");
}

std::string positionText(const BufferShape& shape, Point at) {
  if (shape.depth == 1) return positionText(at);
  const auto [x, y, z] = shape.coordinatesOf(at);
  std::string text = positionText(Point{x, y});
  return text.insert(text.size() - 1, ", " + std::to_string(z));
}

}  // namespace gridlens
