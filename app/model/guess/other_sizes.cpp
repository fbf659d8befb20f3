#include "app/model/guess/other_sizes.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace gridlens {
namespace {

// A short second launch is quick, and no element of it is lost in the tolerance of a long sum.
constexpr Count kLongestSecondArray = 4096;
constexpr Count kLongestSecondSide = 64;

// What a right kernel may take to divide a length: its block, a vector or tile of 2^k, or three colours.
Count divisorToKeep(Count length, Count block) {
  return std::lcm(std::gcd(length, block), std::gcd(length, Count{3} << 10));
}

// Shorter if it can be, since a kernel may be right only up to the given length. A power of two stays one.
Count otherLength(Count length, Count block, Count longest) {
  if (length == 1) return 1;
  const Count unit = divisorToKeep(length, block);
  if (std::has_single_bit(static_cast<std::uint64_t>(length)) && length > block) {
    return std::max(std::gcd(length, block), std::min(length / 2, longest));
  }
  if (length == unit) return 2 * length;
  // An odd number of units, so that a last block which is partly filled stays so.
  const Count units = std::min(length * 2 / 3, longest) / unit;
  return unit * std::max<Count>(1, units - 1 + units % 2);
}

}  // namespace

std::vector<Scene> atOtherSizes(const Scene& scene, Dim3 block, const std::vector<Role>& roles) {
  if (scene.input.image || !takesSize(roles)) return {};
  std::vector<Scene> scenes;
  const auto add = [&](Count width, Count height) {
    if (width == scene.width && height == scene.height) return;
    Scene& other = scenes.emplace_back(scene);
    other.width = width;
    other.height = height;
  };
  const Count longest = scene.height == 1 ? kLongestSecondArray : kLongestSecondSide;
  const bool isSquare = scene.width == scene.height;
  const Count width = otherLength(scene.width, isSquare ? std::lcm(block.x, block.y) : block.x, longest);
  const Count height = isSquare ? width : otherLength(scene.height, block.y, longest);
  // A square hides a width that is taken for the height.
  const bool takesBoth = std::ranges::count(roles, Role::width) > 0 && std::ranges::count(roles, Role::height) > 0;
  if (isSquare && takesBoth) add(width, scene.height);
  add(width, height);
  // Where the width is fixed by a pitch or in the source.
  if (height != scene.height && !isSquare) add(scene.width, height);
  return scenes;
}

}  // namespace gridlens
