#include "app/model/lesson/causes.h"

#include <algorithm>
#include <array>

namespace gridlens {
namespace {

Phrase roundUp(Count length, Count perBlock) {
  return "Round up: ({0} + {1} − 1) / {1} = {2}."_t(length, perBlock, ceilDivide(length, perBlock));
}

// One direction of a launch over the image.
struct Axis {
  const char* name;
  Count blocks;
  Count threads;
  Count length;

  Count span() const { return blocks * threads; }

  // Whether `coords` reaches fewer of the image's columns or rows than the right formula would.
  bool losesUnder(Coords coords) const {
    Count reached = span();
    if (coords == Coords::noBlock) reached = threads;
    if (coords == Coords::noThread) reached = std::min(blocks, ceilDivide(length, threads));
    if (coords == Coords::gridDim && blocks <= threads) reached = (blocks - 1) * blocks + threads;
    if (coords == Coords::gridDim && blocks > threads) {
      reached = std::min(span(), length / blocks * threads + std::min(threads, length % blocks));
    }
    return reached < std::min(span(), length);
  }
};

std::array<Axis, 2> axesOf(const Trace& trace) {
  const Scene& scene = trace.scene;
  return {Axis{"x", trace.grid.x, scene.block.x, scene.width}, Axis{"y", trace.grid.y, scene.block.y, scene.height}};
}

Cause shortGrid(const Trace& trace) {
  const auto along = [](const Axis& axis, const Phrase& sentence) -> Phrase {
    if (axis.span() >= axis.length) return {};
    return sentence(axis.blocks, axis.threads, axis.span(), axis.length).then(roundUp(axis.length, axis.threads));
  };
  const auto [x, y] = axesOf(trace);
  return {along(x, "gridDim.x = {0} reaches {0} × {1} = {2} of {3} columns."_t)
              .then(along(y, "gridDim.y = {0} reaches {0} × {1} = {2} of {3} rows."_t)),
          Part::grid};
}

// What no-block, no-thread or grid-dim does wrong along this axis.
Cause wrongCoords(const Trace& trace, const Axis& axis) {
  const Scene& scene = trace.scene;
  if (scene.coords == Coords::noBlock) {
    return {"x and y leave out blockIdx, so all {0} blocks work on the same {1} corner."_t(
                volume(trace.grid), sizeText(scene.block.x, scene.block.y)),
            Part::coords};
  }
  if (scene.coords == Coords::noThread) {
    return {"x and y leave out threadIdx, so all {0} threads of a block stand on its first pixel."_t(
                trace.threadsPerBlock()),
            Part::coords};
  }
  const Phrase effect = axis.blocks < axis.threads ? "So they overlap and end early."_t : "So they leave gaps."_t;
  return {
      "Blocks start gridDim.{0} = {1} apart, but each spans blockDim.{0} = {2}."_t(axis.name, axis.blocks, axis.threads)
          .then(effect),
      Part::coords};
}

// Why several threads have one (x, y).
Cause whyShared(const Trace& trace) {
  const Scene& scene = trace.scene;
  for (const Axis& axis : axesOf(trace)) {
    const bool overlapsInImage = axis.blocks > 1 && axis.blocks < std::min(axis.threads, axis.length);
    if ((scene.coords == Coords::noBlock && axis.blocks > 1) ||
        (scene.coords == Coords::noThread && axis.threads > 1) ||
        (scene.coords == Coords::gridDim && overlapsInImage)) {
      return wrongCoords(trace, axis);
    }
  }
  const Count layers = Count{trace.grid.z} * scene.block.z;
  if (layers == 1 || scene.coords == Coords::flat) return {};
  return {
      "This kernel ignores z, so gridDim.z × blockDim.z = {0} × {1} = {2} threads have each (x, y). "
      "z itself is no fault: a kernel for a volume would use it."_t(trace.grid.z, scene.block.z, layers),
      scene.block.z > 1 ? Part::block : Part::grid};
}

Count indexAt(const Trace& trace, Count x, Count y) {
  const Scene& scene = trace.scene;
  const ThreadScope<Count> scope{trace.grid, scene.block, {}, {}, scene.width, scene.height, scene.pitch()};
  return scope.indexOf(scene.index, x, y);
}

}  // namespace

Cause whyUnreached(const Trace& trace) {
  const Scene& scene = trace.scene;
  if (scene.coords == Coords::flat) {
    return {"The grid has {0} × {1} = {2} {2|thread|threads} for {3} pixels."_t(
                volume(trace.grid), trace.threadsPerBlock(), trace.threads, scene.pixels())
                .then(roundUp(scene.pixels(), trace.threadsPerBlock())),
            Part::grid};
  }
  const std::array<Axis, 2> axes = axesOf(trace);
  Cause cause;
  // Swapping the axes of a square launch changes nothing.
  if (scene.coords == Coords::swapped && axes[0].span() != axes[1].span()) {
    cause = {"x and y are swapped, so the launch spans {0} over an image of {1}."_t(
                 sizeText(trace.tally.maxX + 1, trace.tally.maxY + 1), sizeText(scene.width, scene.height)),
             Part::coords};
  }
  for (const Axis& axis : axes) {
    if (cause.why.empty() && axis.losesUnder(scene.coords)) cause = wrongCoords(trace, axis);
  }
  const Cause grid = shortGrid(trace);
  if (!cause.why.empty() && !grid.why.empty()) {
    cause.why = cause.why.then("Even with the right x and y, the grid would be too small."_t).then(grid.why);
  }
  return cause.orElse(grid);
}

Cause whyUnguarded(const Trace& trace) {
  const Scene& scene = trace.scene;
  const bool right = trace.tally.maxX >= scene.width;
  const bool below = trace.tally.maxY >= scene.height;
  if (scene.coords == Coords::stride || (!right && !below)) return {};
  Phrase why;
  switch (scene.guard) {
    case Guard::both: break;
    case Guard::onlyX:
      if (below) why = "The guard checks only x, so threads with y ≥ {0} go on."_t(scene.height);
      break;
    case Guard::onlyY:
      if (right) why = "The guard checks only y, so threads with x ≥ {0} go on."_t(scene.width);
      break;
    case Guard::none:
      why = "There is no guard, and the launch spans {0} over an image of {1}."_t(
          sizeText(trace.tally.maxX + 1, trace.tally.maxY + 1), sizeText(scene.width, scene.height));
      break;
    case Guard::inclusive:
      why =
          "The guard says > where it needs >=, so threads with x = {0} or y = {1} go on."_t(scene.width, scene.height);
      break;
    case Guard::andBoth:
      why = "With &&, a thread leaves only if both x ≥ {0} and y ≥ {1}. One of them should be enough."_t(scene.width,
                                                                                                         scene.height);
      break;
    case Guard::index:
      if (right || scene.index != Index::rowMajor) {
        why = "The guard checks only index < {0}, which a thread outside the image can pass."_t(scene.pixels());
      }
      break;
  }
  return {why, Part::guard};
}

Cause whyMisindexed(const Trace& trace) {
  const Scene& scene = trace.scene;
  const std::string expression = indexExpression(scene.index);
  if (indexAt(trace, 1, 0) != 1 && scene.width > 1 && trace.tally.maxX > 0) {
    return {"{0} walks down the columns, but memory holds the image row by row."_t(expression), Part::index};
  }
  const Count step = indexAt(trace, 0, 1);
  if (step == scene.pitch() || scene.height == 1 || trace.tally.maxY == 0) return {};
  return {"{0} moves on by {1} for each row, but rows lie {2} apart in memory."_t(expression, step, scene.pitch()),
          Part::index};
}

Cause whyDuplicate(const Trace& trace) {
  const Scene& scene = trace.scene;
  Cause unguarded = trace.tally.stray.count > 0 ? whyUnguarded(trace) : Cause();
  if (!unguarded.why.empty()) unguarded.why = unguarded.why.then("Their writes land on pixels that others write."_t);
  Cause overlap;
  // Column-major gives every pixel an element of its own, and so does a step that is too long.
  if (scene.index != Index::columnMajor && indexAt(trace, 0, 1) < std::min<Count>(scene.width, trace.tally.maxX + 1)) {
    overlap = whyMisindexed(trace);
    if (!overlap.why.empty()) overlap.why = overlap.why.then("So each row starts before the last has ended."_t);
  }
  return whyShared(trace).orElse(overlap).orElse(unguarded);
}

Cause whyTurnedAway(const Trace& trace) {
  const Scene& scene = trace.scene;
  const Cause padded{"With a pitch of {0}, the image's last index is {1}."_t(
                         scene.pitch(), scene.elementAt({scene.width - 1, scene.height - 1})),
                     Part::guard};
  const Cause cause = whyMisindexed(trace).orElse(padded);
  return {"The guard stops every index from {0} up."_t(scene.pixels()).then(cause.why), cause.blames};
}

}  // namespace gridlens
