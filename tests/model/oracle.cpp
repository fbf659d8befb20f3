#include "tests/model/oracle.h"

namespace gridlens::test {
namespace {

Dim3 gridOf(const Scene& scene) {
  if (scene.gridRule == GridRule::byHand) return scene.gridByHand;
  const auto divide = [&](Count length, Count by) {
    return static_cast<std::uint32_t>((length + (scene.gridRule == GridRule::ceil ? by - 1 : 0)) / by);
  };
  const Dim3 block = scene.block;
  if (scene.coords == Coords::flat) return {divide(scene.width * scene.height, block.x * block.y * block.z), 1, 1};
  return {divide(scene.width, block.x), divide(scene.height, block.y), 1};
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

Point placeOf(const Scene& scene, Dim3 grid, Dim3 block, Dim3 thread, Count id) {
  const Point corner{block.x * scene.block.x, block.y * scene.block.y};
  switch (scene.coords) {
    case Coords::flat: return {id % scene.width, id / scene.width};
    case Coords::noBlock: return {thread.x, thread.y};
    case Coords::noThread: return corner;
    case Coords::gridDim: return {block.x * grid.x + thread.x, block.y * grid.y + thread.y};
    case Coords::swapped: return {corner.y + thread.y, corner.x + thread.x};
    default: return {corner.x + thread.x, corner.y + thread.y};
  }
}

Oracle::Write writeAt(const Scene& scene, Dim3 grid, Point at) {
  switch (scene.index) {
    case Index::rowMajor: return {at, at.y * scene.width + at.x};
    case Index::blockWidth: return {at, at.y * scene.block.x + at.x};
    case Index::height: return {at, at.y * scene.height + at.x};
    case Index::columnMajor: return {at, at.x * scene.height + at.y};
    case Index::gridWidth: return {at, at.y * grid.x * scene.block.x + at.x};
    default: return {at, at.y * scene.pitch() + at.x};
  }
}

bool leaves(const Scene& scene, Oracle::Write write) {
  const bool right = write.at.x >= scene.width;
  const bool below = write.at.y >= scene.height;
  switch (scene.guard) {
    case Guard::both: return right || below;
    case Guard::onlyX: return right;
    case Guard::onlyY: return below;
    case Guard::inclusive: return write.at.x > scene.width || write.at.y > scene.height;
    case Guard::andBoth: return right && below;
    case Guard::index: return write.index >= scene.width * scene.height;
    default: return false;
  }
}

void judge(const Scene& scene, Oracle::Thread& thread) {
  bool outOfBounds = false;
  bool stray = false;
  for (const auto& [at, index] : thread.writes) {
    outOfBounds |= index >= scene.pitch() * scene.height;
    stray |= at.x >= scene.width || at.y >= scene.height || index % scene.pitch() >= scene.width;
    thread.misplaced |= index != at.y * scene.pitch() + at.x;
  }
  thread.state = thread.writes.empty() ? "idle" : outOfBounds ? "out_of_bounds" : stray ? "stray" : "valid";
  thread.misplaced &= thread.state == "valid";
}

}  // namespace

Oracle::Oracle(const Scene& scene) : grid(gridOf(scene)), writesOn(scene.pitch() * scene.height) {
  const std::vector<Dim3> threadsOfBlock = positionsIn(scene.block);
  for (const Dim3 block : positionsIn(grid)) {
    for (const Dim3 inBlock : threadsOfBlock) {
      const Point start = placeOf(scene, grid, block, inBlock, std::ssize(threads));
      Thread thread{block, inBlock, writeAt(scene, grid, start)};
      if (scene.coords == Coords::stride) {
        for (Count y = start.y; y < scene.height; y += grid.y * scene.block.y) {
          for (Count x = start.x; x < scene.width; x += grid.x * scene.block.x) {
            thread.writes.push_back(writeAt(scene, grid, {x, y}));
          }
        }
      } else if (!leaves(scene, thread.start)) {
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
