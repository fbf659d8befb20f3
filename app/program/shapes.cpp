#include <algorithm>
#include <cmath>

#include "app/model/guess/roles.h"
#include "app/program/launch_input.h"

namespace gridlens {
namespace {

// The kernel's whole-number arguments, those most likely to be the length of a row first.
std::vector<Count> sizesAmong(const LaunchInput& input) {
  const Signature& kernel = *input.kernel.signature;
  const std::vector<Role> roles = rolesOf(kernel);
  std::multimap<int, Count> ranked;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const Parameter& parameter = kernel.parameters[i];
    if (parameter.isPointer || !parameter.type.components.front().isInteger()) continue;
    const double value = parameter.type.components.front().read(input.bytesOf(parameter));
    const bool isRow = roles[i] == Role::pitch || roles[i] == Role::width || roles[i] == Role::side;
    const int rank = isRow                      ? 0
                     : roles[i] == Role::depth  ? 4
                     : roles[i] == Role::height ? 3
                     : parameter.strides.global ? 1
                                                : 2;
    if (value > 1 && value <= kMostElements) ranked.emplace(rank, static_cast<Count>(value));
  }
  std::vector<Count> sizes;
  for (const auto& [rank, size] : ranked) sizes.push_back(size);
  return sizes;
}

// A long row is folded, into whole blocks if it can be.
Count foldedRow(Count elements, Count threadsPerBlock) {
  constexpr Count kLongestRow = 256;
  const auto ideal = static_cast<Count>(std::sqrt(2.0 * static_cast<double>(elements)));
  for (const Count unit : {threadsPerBlock, Count{1}}) {
    for (Count row = ceilDivide(ideal, unit) * unit; elements > kLongestRow && row <= 8 * ideal; row += unit) {
      if (elements % row == 0) return row;
    }
  }
  return elements;
}

}  // namespace

BufferShape shapeOfRows(Count elements, Count rowLength, Count channels) {
  rowLength = std::max<Count>(rowLength, 1);
  return {rowLength, std::max<Count>(elements / rowLength, 1), 1, rowLength, channels};
}

std::optional<BufferShape> paddedRows(const LaunchInput& input, const Region& region) {
  const Signature& kernel = *input.kernel.signature;
  const std::vector<Role> roles = rolesOf(kernel);
  const auto valueOf = [&](Role role) -> Count {
    const auto found = std::ranges::find(roles, role);
    if (found == roles.end() || kernel.parameters[found - roles.begin()].isPointer) return 0;
    const Parameter& parameter = kernel.parameters[found - roles.begin()];
    const double value = parameter.type.components.front().read(input.bytesOf(parameter));
    return value > 0 && value <= kMostElements ? static_cast<Count>(value) : 0;
  };
  const Count width = valueOf(Role::width) * region.type.bytes;
  const Count height = valueOf(Role::height);
  for (const Count pitch : {valueOf(Role::pitch), valueOf(Role::pitch) * region.type.bytes}) {
    // A longer row may hold three or four channels.
    if (width < pitch && pitch < 3 * width && pitch * height == region.size)
      return BufferShape{width, height, 1, pitch};
  }
  return std::nullopt;
}

BufferShape shapeByArguments(const LaunchInput& input, const Buffer& buffer, int number) {
  const Count count = buffer.count();
  for (const Parameter& parameter : input.kernel.signature->parameters) {
    const bool hasRows = parameter.rowLength > 1 && count % parameter.rowLength == 0;
    if (hasRows && input.regionOf(parameter) == number) return shapeOfRows(count, parameter.rowLength);
  }
  const std::vector<Count> sizes = sizesAmong(input);
  for (const Count channels : {1, 3, 4}) {
    for (const Count width : sizes) {
      for (const Count height : sizes) {
        if (width * height * channels == count) return shapeOfRows(count, width * channels, channels);
        const bool isSlice = channels == 1 && input.kernel.signature->axes == 3 && count % (width * height) == 0;
        if (isSlice && std::ranges::count(sizes, count / (width * height)) > 0 && height != width) {
          return {width, height, count / (width * height), width};
        }
      }
    }
  }
  if (input.kernel.signature->axes > 1) return shapeOfRows(count, count);
  return shapeOfRows(count, foldedRow(count, std::max<Count>(input.launch.block[0], 1)));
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
