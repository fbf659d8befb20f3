#include "tests/model/oracle.h"

namespace gridlens::test {
namespace {

Dim3 gridOf(const Scene& scene) {
  if (scene.gridRule == GridRule::byHand) return scene.gridByHand;
  const auto divide = [&](Count length, Count by) {
    return static_cast<std::uint32_t>((length + (scene.gridRule == GridRule::ceil ? by - 1 : 0)) / by);
  };
  const Dim3 block = scene.block;
  if (scene.coords == Coords::flat)
    return {divide(scene.width * scene.height * scene.depth, block.x * block.y * block.z), 1, 1};
  return {divide(scene.width, block.x), divide(scene.height, block.y),
          scene.depth > 1 ? divide(scene.depth, block.z) : 1};
}

std::vector<Dim3> positionsIn(Dim3 size) {
  std::vector<Dim3> positions;
  for (std::uint32_t z = 0; z < size.z; ++z) {
    for (std::uint32_t y = 0; y < size.y; ++y) {
      for (std::uint32_t x = 0; x < size.x; ++x) positions.push_back({x, y, z});
    }
  }
  return positions;
}

using Place = Triple<Count>;

Place placeOf(const Scene& scene, Dim3 grid, Dim3 block, Dim3 thread, Count id) {
  const Place corner{block.x * scene.block.x, block.y * scene.block.y, block.z * scene.block.z};
  const Count row = id / scene.width;
  switch (scene.coords) {
    case Coords::flat: return {id % scene.width, scene.depth > 1 ? row % scene.height : row, row / scene.height};
    case Coords::noBlock: return {thread.x, thread.y, thread.z};
    case Coords::noThread: return corner;
    case Coords::gridDim:
      return {block.x * grid.x + thread.x, block.y * grid.y + thread.y, block.z * grid.z + thread.z};
    case Coords::swapped: return {corner.y + thread.y, corner.x + thread.x, corner.z + thread.z};
    default: return {corner.x + thread.x, corner.y + thread.y, corner.z + thread.z};
  }
}

Oracle::Write writeAt(const Scene& scene, Dim3 grid, Place place) {
  const Point at = scene.shape().placeOf(place);
  const auto index = [&](Count row, Count rows) { return place.z * rows * row + place.y * row + place.x; };
  switch (scene.index) {
    case Index::rowMajor: return {at, index(scene.width, scene.height)};
    case Index::blockWidth: return {at, index(scene.block.x, scene.block.y)};
    case Index::height: return {at, index(scene.height, scene.width)};
    case Index::columnMajor: return {at, place.x * scene.height * scene.depth + place.y * scene.depth + place.z};
    case Index::gridWidth: return {at, index(Count{grid.x} * scene.block.x, Count{grid.y} * scene.block.y)};
    default: return {at, index(scene.pitch(), scene.height)};
  }
}

bool leaves(const Scene& scene, Place at, Count index) {
  const bool right = at.x >= scene.width;
  const bool below = at.y >= scene.height;
  const bool behind = at.z >= scene.depth;
  switch (scene.guard) {
    case Guard::both: return right || below || behind;
    case Guard::onlyX: return right;
    case Guard::onlyY: return below;
    case Guard::inclusive: return at.x > scene.width || at.y > scene.height || at.z > scene.depth;
    case Guard::andBoth: return right && below && (behind || scene.depth == 1);
    case Guard::index: return index >= scene.width * scene.height * scene.depth;
    default: return false;
  }
}

void judge(const Scene& scene, Oracle::Thread& thread) {
  bool outOfBounds = false;
  bool stray = false;
  for (const auto& [at, index] : thread.writes) {
    outOfBounds |= index >= scene.pitch() * scene.height * scene.depth;
    stray |= at.x >= scene.width || at.y >= scene.height * scene.depth || index % scene.pitch() >= scene.width;
    thread.misplaced |= index != at.y * scene.pitch() + at.x;
  }
  thread.state = thread.writes.empty() ? "idle" : outOfBounds ? "out_of_bounds" : stray ? "stray" : "valid";
  thread.misplaced &= thread.state == "valid";
}

}  // namespace

Oracle::Oracle(const Scene& scene) : grid(gridOf(scene)), writesOn(scene.pitch() * scene.height * scene.depth) {
  const std::vector<Dim3> threadsOfBlock = positionsIn(scene.block);
  for (const Dim3 block : positionsIn(grid)) {
    for (const Dim3 inBlock : threadsOfBlock) {
      Place start = placeOf(scene, grid, block, inBlock, std::ssize(threads));
      if (scene.depth == 1) start.z = 0;
      Thread thread{block, inBlock, writeAt(scene, grid, start)};
      if (scene.coords == Coords::stride) {
        for (Count z = start.z; z < scene.depth; z += grid.z * scene.block.z) {
          for (Count y = start.y; y < scene.height; y += grid.y * scene.block.y) {
            for (Count x = start.x; x < scene.width; x += grid.x * scene.block.x) {
              thread.writes.push_back(writeAt(scene, grid, {x, y, z}));
            }
          }
        }
      } else if (!leaves(scene, start, thread.start.index)) {
        thread.writes = {thread.start};
      }
      judge(scene, thread);
      for (const Write& write : thread.writes) {
        if (write.index < std::ssize(writesOn)) ++writesOn[write.index];
      }
      threads.push_back(std::move(thread));
    }
  }
}

}  // namespace gridlens::test
