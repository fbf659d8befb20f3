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

std::string positionText(const BufferShape& shape, Point at) {
  if (shape.depth == 1) return positionText(at);
  std::string text = positionText(Point{at.x, at.y % shape.height});
  return text.insert(text.size() - 1, ", " + std::to_string(at.y / shape.height));
}

}  // namespace gridlens
