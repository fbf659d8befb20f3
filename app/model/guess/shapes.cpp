#include "app/model/guess/shapes.h"

#include <algorithm>
#include <cmath>

#include "app/model/guess/roles.h"

namespace gridlens {
namespace {

// Those most likely to be the length of a row first.
std::vector<Count> sizesAmong(const Signature& kernel, const std::vector<Count>& values) {
  constexpr std::size_t kMostSizes = 12;
  const std::vector<Role> roles = rolesOf(kernel);
  std::multimap<int, Count> ranked;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const bool isRow = roles[i] == Role::width || roles[i] == Role::side;
    const int rank = isRow                                 ? 0
                     : roles[i] == Role::depth             ? 4
                     : roles[i] == Role::height            ? 3
                     : kernel.parameters[i].strides.global ? 1
                                                           : 2;
    if (values[i] > 1 && values[i] <= kMostElements && ranked.size() < kMostSizes) ranked.emplace(rank, values[i]);
  }
  std::vector<Count> sizes;
  for (const auto& [rank, size] : ranked) sizes.push_back(size);
  return sizes;
}

}  // namespace

Count times(Count a, Count b) {
  if (std::abs(static_cast<double>(a) * static_cast<double>(b)) < 0x1p62) return a * b;
  return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
}

Count volumeOf(Extent size) { return times(times(size.x, size.y), size.z); }

BufferShape shapeOfRows(Count elements, Count rowLength, Count channels) {
  rowLength = std::max<Count>(rowLength, 1);
  return {rowLength, std::max<Count>(elements / rowLength, 1), 1, rowLength, channels};
}

std::optional<BufferShape> shapeAmong(Count elements, const ShapeHints& hints) {
  for (const Count pitch : hints.pitches) {
    for (const Extent& size : hints.sizes) {
      if (pitch > size.x && elements == volumeOf({pitch, size.y, size.z}))
        return BufferShape{size.x, size.y, size.z, pitch};
    }
  }
  for (Count channels = 1; channels <= hints.mostChannels; ++channels) {
    for (const Extent& size : hints.sizes) {
      if (elements != times(volumeOf(size), channels) || (channels > 1 && size.y == 1)) continue;
      return BufferShape{size.x * channels, size.y, size.z, size.x * channels, channels};
    }
  }
  return std::nullopt;
}

ShapeHints hintsAmong(const Signature& kernel, const std::vector<Count>& values, Count elementBytes) {
  const std::vector<Count> sizes = sizesAmong(kernel, values);
  ShapeHints hints;
  for (const Count width : sizes) {
    for (const Count height : sizes) {
      hints.sizes.push_back({width, height, 1});
      for (const Count depth : kernel.axes == 3 && height != width ? sizes : std::vector<Count>()) {
        hints.sizes.push_back({width, height, depth});
      }
    }
  }
  // Rows are padded only where a third number, in elements or in bytes, is a little longer than a row.
  for (std::size_t i = 1; i + 1 < sizes.size(); ++i) {
    for (const Count pitch : {sizes[i], sizes[i] % elementBytes == 0 ? sizes[i] / elementBytes : 0}) {
      if (pitch > sizes.front() && pitch < 3 * sizes.front()) hints.pitches.push_back(pitch);
    }
  }
  return hints;
}

BufferShape foldedShape(Count elements, Count threadsPerBlock) {
  constexpr Count kLongestRow = 256;
  const auto ideal = static_cast<Count>(std::sqrt(2.0 * static_cast<double>(elements)));
  for (const Count unit : {threadsPerBlock, Count{1}}) {
    for (Count row = ceilDivide(ideal, unit) * unit; elements > kLongestRow && row <= 8 * ideal; row += unit) {
      if (elements % row == 0) return shapeOfRows(elements, row);
    }
  }
  return shapeOfRows(elements, elements);
}

std::optional<BufferShape> shapeByAccesses(const Trace& trace, int number) {
  const Buffer& buffer = trace.buffers[number];
  const Count across = trace.block.x;
  if (across < 2 || trace.block.y < 2 || buffer.shape.depth > 1) return std::nullopt;
  // The first two elements of a thread, which may be walking down a column.
  const auto elementsOf = [&](Count thread) {
    std::vector<Count> elements;
    for (const ptx::Access& access : trace.accessesOf(thread)) {
      if (access.buffer == number && elements.size() < 2) elements.push_back(buffer.elementsOf(access).first);
    }
    return elements;
  };
  // The block's last corner is the least likely to lie on a border that the kernel leaves out.
  for (const Count thread : {across * trace.block.y - 1, across + 1}) {
    const std::vector<Count> own = elementsOf(thread);
    const std::vector<Count> left = elementsOf(thread - 1);
    const std::vector<Count> above = elementsOf(thread - across);
    if (own.empty() || left.empty() || above.empty()) continue;
    const auto [least, most] = std::minmax({std::abs(own[0] - left[0]), std::abs(own[0] - above[0])});
    const Count row = least == 0 && most == 1 ? std::abs(own.back() - own[0]) : most;
    const Count channels = (least == 3 || least == 4) && row % least == 0 ? least : 1;
    if (row > channels && buffer.count() % row == 0) return shapeOfRows(buffer.count(), row, channels);
  }
  return std::nullopt;
}

}  // namespace gridlens
