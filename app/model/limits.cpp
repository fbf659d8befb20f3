#include "app/model/limits.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

using Wide = Triple<Count>;

// Every expression grows with its operands, so the last thread bounds them all.
ThreadScope<Count, Wide> lastThreadOf(const Scene& scene) {
  const Wide grid{scene.grid().x, scene.grid().y, scene.grid().z};
  const Wide block{scene.block.x, scene.block.y, scene.block.z};
  const auto last = [](Wide size) { return Wide{size.x - 1, size.y - 1, size.z - 1}; };
  return {grid, block, last(grid), last(block), scene.width, scene.height, scene.pitch(), scene.depth};
}

void requireIntegersFit(const Scene& scene) {
  const auto [x, y, z] = reachOf(scene);
  if (scene.depth > 1 &&
      (z >= kRowsBelowSlice || y - scene.height >= kRowsBelowSlice || (z + 1) * scene.height > kFirstRowBelow)) {
    throw BadInput("This launch reaches y = {0} and z = {1}, which is too far to record in a volume."_t(y, z));
  }
  const auto require = [](const char* name, Count most) {
    if (most <= INT32_MAX) return;
    throw BadInput("{0} could reach {1}, which does not fit an int. Use a smaller grid."_t(name, grouped(most)));
  };
  require("x", x);
  require("y", y);
  require("index", lastThreadOf(scene).indexOf(scene.index, x, y, z));
}

}  // namespace

Triple<Count> reachOf(const Scene& scene) {
  const ThreadScope<Count, Wide> scope = lastThreadOf(scene);
  const Count id = scope.flatId();
  Wide at = scope.locate(scene.coords, id);
  if (scene.coords == Coords::flat) at.x = std::min(id, scene.width - 1);
  if (scene.coords == Coords::flat && at.z > 0) at.y = scene.height - 1;
  if (scene.coords != Coords::stride) return at;
  return {std::max(at.x, scene.width - 1), std::max(at.y, scene.height - 1), std::max(at.z, scene.depth - 1)};
}

std::optional<Refusal> refusalOf(const Scene& scene) {
  const Dim3 block = scene.block;
  if (volume(block) == 0) {
    return Refusal{"The block is {0}, but every block dimension must be at least 1."_t(sizeText(block)), true};
  }
  if (volume(block) > kMostThreadsPerBlock) {
    const std::string product = replaceAll(sizeText(block), "x", " × ");
    const std::string threads = volume(block) == INT64_MAX ? product : product + " = " + std::to_string(volume(block));
    return Refusal{"A block of {0} threads is over the limit of {1}."_t(threads, kMostThreadsPerBlock), true};
  }
  const auto over = [](const char* name, Count value, Count limit) {
    return "{0} = {1} is over the limit of {2}."_t(name, value, limit);
  };
  if (block.z > kMostBlockZ) return Refusal{over("blockDim.z", block.z, kMostBlockZ), true};

  struct Axis {
    const char* name;
    Count blocks, limit, length, perBlock;
  };
  const Dim3 grid = scene.grid();
  const bool flat = scene.coords == Coords::flat;
  for (const Axis& axis :
       {Axis{"gridDim.x", grid.x, kMostGridX, flat ? scene.pixels() : scene.width, flat ? volume(block) : block.x},
        Axis{"gridDim.y", grid.y, kMostGridYZ, scene.height, block.y},
        Axis{"gridDim.z", grid.z, kMostGridYZ, scene.depth, block.z}}) {
    if (axis.blocks > axis.limit) return Refusal{over(axis.name, axis.blocks, axis.limit), false};
    if (axis.blocks > 0) continue;
    Phrase why = "{0} = 0, but every grid dimension must be at least 1."_t(axis.name);
    if (scene.gridRule == GridRule::floor) why = why.then("{0} / {1} rounds down to 0."_t(axis.length, axis.perBlock));
    return Refusal{why, false};
  }
  return std::nullopt;
}

void requireBuffersFit(const Scene& scene) {
  if (scene.elements() <= kMostElements) return;
  throw BadInput("A buffer of {0} × {1} elements is too large: gridlens holds up to {2} (8192 × 8192)."_t(
      scene.pitch(), scene.height * scene.depth, grouped(kMostElements)));
}

void requireDrawableGrid(Dim3 grid, Dim3 block) {
  if (volume(grid) <= kMostThreadsDrawn / volume(block)) return;
  throw BadInput("A grid of {0} blocks of {1} threads is too large: gridlens records up to {2} threads."_t(
      sizeText(grid), volume(block), grouped(kMostThreadsDrawn)));
}

void validate(const Scene& scene) {
  if (scene.width < 1 || scene.height < 1 || scene.depth < 1) throw BadInput("The size must be at least 1x1."_t);
  if (volume(scene.block) == 0) throw BadInput("Every block dimension must be at least 1."_t);
  if (scene.pitch() < scene.width) {
    throw BadInput("The pitch, {0}, is below the width, {1}: a row would not fit."_t(scene.pitch(), scene.width));
  }
  if (!scene.isLesson()) return;  // the rest depends on its parameters
  if (scene.kernel().compile != CompileOptions() || !scene.kernel().reference.empty() || scene.checks.tolerance) {
    throw BadInput("-I, -D, -std, --constexpr, --reference and --tolerance need --kernel."_t);
  }
  if (scene.kernel() != KernelChoice() || scene.checks != CheckOptions()) {
    throw BadInput("--entry, --buffer, --arg, --output, --reads, --allow, --check and --time-limit need --kernel."_t);
  }
  if (scene.depth > 1) requireBuffersFit(scene);
  if (refusalOf(scene)) return;
  requireBuffersFit(scene);
  const Dim3 grid = scene.grid();
  requireDrawableGrid(grid, scene.block);
  const Count strideWrites = scene.pixels() * (scene.depth > 1 ? 1 : Count{grid.z} * scene.block.z);
  if (scene.coords == Coords::stride && strideWrites > kMostThreadsDrawn) {
    throw BadInput("This launch makes {0} writes: gridlens records up to {1}."_t(grouped(strideWrites),
                                                                                 grouped(kMostThreadsDrawn)));
  }
  requireIntegersFit(scene);
}

}  // namespace gridlens
