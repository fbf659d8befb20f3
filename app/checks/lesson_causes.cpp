#include "app/checks/lesson_causes.h"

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

std::vector<Axis> axesOf(const Trace& trace) {
  const Scene& scene = trace.scene;
  std::vector<Axis> axes{{"x", trace.grid.x, scene.block.x, scene.width},
                         {"y", trace.grid.y, scene.block.y, scene.height}};
  if (scene.depth > 1) axes.push_back({"z", trace.grid.z, scene.block.z, scene.depth});
  return axes;
}

// "12x6": as far as the threads reach.
std::string spanText(const Trace& trace) {
  const Triple<Count> reach = trace.reach();
  return sizeText(BufferShape{reach.x + 1, reach.y + 1, reach.z + 1});
}

Cause shortGrid(const Trace& trace) {
  const auto along = [](const Axis& axis, const Phrase& sentence) -> Phrase {
    if (axis.span() >= axis.length) return {};
    return sentence(axis.blocks, axis.threads, axis.span(), axis.length).then(roundUp(axis.length, axis.threads));
  };
  const std::array sentences{trace.scene.isArray() ? "gridDim.x = {0} reaches {0} × {1} = {2} of {3} elements."_t
                                                   : "gridDim.x = {0} reaches {0} × {1} = {2} of {3} columns."_t,
                             "gridDim.y = {0} reaches {0} × {1} = {2} of {3} rows."_t,
                             "gridDim.z = {0} reaches {0} × {1} = {2} of {3} slices."_t};
  const std::vector<Axis> axes = axesOf(trace);
  Phrase why;
  for (std::size_t i = 0; i < axes.size(); ++i) why = why.then(along(axes[i], sentences.at(i)));
  return {why, Part::grid};
}

// What no-block, no-thread or grid-dim does wrong along this axis.
Cause wrongCoords(const Trace& trace, const Axis& axis) {
  const Scene& scene = trace.scene;
  if (scene.coords == Coords::noBlock) {
    const std::array sentences{"i leaves out blockIdx, so all {0} blocks work on the same first elements."_t,
                               "x and y leave out blockIdx, so all {0} blocks work on the same {1} corner."_t,
                               "x, y and z leave out blockIdx, so all {0} blocks work on the same {1} corner."_t};
    const Dim3 corner{scene.block.x, scene.block.y, scene.depth > 1 ? scene.block.z : 1};
    return {sentences.at(axisCount(scene) - 1)(volume(trace.grid), sizeText(corner)), Part::coords};
  }
  if (scene.coords == Coords::noThread) {
    const std::array sentences{
        "i leaves out threadIdx, so all {0} threads of a block stand on its first element."_t,
        "x and y leave out threadIdx, so all {0} threads of a block stand on its first pixel."_t,
        "x, y and z leave out threadIdx, so all {0} threads of a block stand on its first pixel."_t};
    return {sentences.at(axisCount(scene) - 1)(trace.threadsPerBlock()), Part::coords};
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
  if (layers == 1 || scene.depth > 1 || scene.coords == Coords::flat) return {};
  return {
      "This kernel ignores z, so gridDim.z × blockDim.z = {0} × {1} = {2} threads have each (x, y). "
      "z itself is no fault: a kernel for a volume would use it."_t(trace.grid.z, scene.block.z, layers),
      scene.block.z > 1 ? Part::block : Part::grid};
}

Count indexAt(const Trace& trace, Count x, Count y, Count z = 0) {
  const Scene& scene = trace.scene;
  const ThreadScope<Count> scope{trace.grid,   scene.block,   {},         {}, scene.width,
                                 scene.height, scene.pitch(), scene.depth};
  return scope.indexOf(scene.index, x, y, z);
}

Cause whyUnguardedArray(const Trace& trace) {
  const Scene& scene = trace.scene;
  if (scene.guard == Guard::inclusive)
    return {"The guard says <= where it needs <, so the thread with i = {0} goes on."_t(scene.width), Part::guard};
  return {"There is no guard, and i runs up to {0} in an array of {1}."_t(trace.tally.maxX, scene.width), Part::guard};
}

// The guards whose fault reads differently with z.
Phrase whyUnguardedVolume(const Trace& trace) {
  const Scene& scene = trace.scene;
  const Triple<Count> reach = trace.reach();
  const auto past = [](const char* name, Count most, Count length) {
    return most < length ? Phrase() : "Threads with {0} ≥ {1} go on."_t(name, length);
  };
  const Phrase behind = past("z", reach.z, scene.depth);
  if (scene.guard == Guard::inclusive) {
    return "The guard says > where it needs >=, so threads with x = {0}, y = {1} or z = {2} go on."_t(
        scene.width, scene.height, scene.depth);
  }
  if (scene.guard == Guard::andBoth)
    return "With &&, a thread leaves only if x, y and z are all too large. One of them should be enough."_t;
  const bool checksX = scene.guard == Guard::onlyX;
  const Phrase others = (checksX ? past("y", reach.y, scene.height) : past("x", reach.x, scene.width)).then(behind);
  return others.empty() ? others : "The guard checks only {0}."_t(checksX ? "x" : "y").then(others);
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
  const std::vector<Axis> axes = axesOf(trace);
  Cause cause;
  // Swapping the axes of a square launch changes nothing.
  if (scene.coords == Coords::swapped && axes[0].span() != axes[1].span() &&
      (axes[1].span() < scene.width || axes[0].span() < scene.height)) {
    cause = {"x and y are swapped, so the launch spans {0} over an image of {1}."_t(spanText(trace),
                                                                                    sizeText(scene.shape())),
             Part::coords};
  }
  for (const Axis& axis : axes) {
    if (cause.why.empty() && axis.losesUnder(scene.coords)) cause = wrongCoords(trace, axis);
  }
  const Cause grid = shortGrid(trace);
  if (!cause.why.empty() && !grid.why.empty()) {
    cause.why = cause.why
                    .then(axisCount(scene) == 2 ? "Even with the right x and y, the grid would be too small."_t
                                                : "Even with that mended, the grid would be too small."_t)
                    .then(grid.why);
  }
  return cause.orElse(grid);
}

Cause whyUnguarded(const Trace& trace) {
  const Scene& scene = trace.scene;
  const bool right = trace.tally.maxX >= scene.width;
  const bool below = trace.reach().y >= scene.height;
  if (scene.coords == Coords::stride || (!right && !below && trace.reach().z < scene.depth)) return {};
  if (scene.isArray()) return whyUnguardedArray(trace);
  if (scene.depth > 1 && scene.guard != Guard::both && scene.guard != Guard::none && scene.guard != Guard::index)
    return {whyUnguardedVolume(trace), Part::guard};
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
      why = "There is no guard, and the launch spans {0} over an image of {1}."_t(spanText(trace),
                                                                                  sizeText(scene.shape()));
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
      if (right || (below && scene.depth > 1) || scene.index != Index::rowMajor) {
        why = "The guard checks only index < {0}, which a thread outside the image can pass."_t(scene.pixels());
      }
      break;
  }
  return {why, Part::guard};
}

Cause whyMisindexed(const Trace& trace) {
  const Scene& scene = trace.scene;
  const std::string expression = indexExpression(scene);
  if (indexAt(trace, 1, 0) != 1 && scene.width > 1 && trace.tally.maxX > 0) {
    return {"{0} walks down the columns, but memory holds the image row by row."_t(expression), Part::index};
  }
  const Count step = indexAt(trace, 0, 1);
  if (step != scene.pitch() && scene.height > 1 && trace.reach().y > 0) {
    return {"{0} moves on by {1} for each row, but rows lie {2} apart in memory."_t(expression, step, scene.pitch()),
            Part::index};
  }
  const Count slice = scene.pitch() * scene.height;
  if (indexAt(trace, 0, 0, 1) == slice || scene.depth == 1 || trace.reach().z == 0) return {};
  return {"{0} moves on by {1} for each slice, but slices lie {2} apart in memory."_t(expression,
                                                                                      indexAt(trace, 0, 0, 1), slice),
          Part::index};
}

Cause whyDuplicate(const Trace& trace) {
  const Scene& scene = trace.scene;
  Cause unguarded = trace.tally.stray.count > 0 ? whyUnguarded(trace) : Cause();
  if (!unguarded.why.empty()) unguarded.why = unguarded.why.then("Their writes land on pixels that others write."_t);
  Cause overlap;
  // Column-major gives every pixel an element of its own, and so does a step that is too long.
  const Count lastX = std::min(scene.width - 1, trace.reach().x);
  const Count lastY = std::min(scene.height - 1, trace.reach().y);
  if (scene.index != Index::columnMajor && indexAt(trace, 0, 1) <= lastX && (scene.depth == 1 || lastY > 0)) {
    overlap = whyMisindexed(trace);
    if (!overlap.why.empty()) overlap.why = overlap.why.then("So each row starts before the last has ended."_t);
  } else if (scene.depth > 1 && trace.reach().z > 0 && scene.index != Index::columnMajor &&
             indexAt(trace, 0, 0, 1) <= indexAt(trace, lastX, lastY)) {
    overlap = {"{0} starts each slice before the last has ended."_t(indexExpression(scene)), Part::index};
  }
  // With gaps between its blocks, a volume may have slices that overlap and no pixel that shows it.
  if (scene.depth > 1) return whyShared(trace).orElse(unguarded).orElse(overlap);
  return whyShared(trace).orElse(overlap).orElse(unguarded);
}

Cause whyTurnedAway(const Trace& trace) {
  const Scene& scene = trace.scene;
  const Cause padded{"With a pitch of {0}, the image's last index is {1}."_t(
                         scene.pitch(), scene.elementAt({scene.width - 1, scene.rows() - 1})),
                     Part::guard};
  const Cause cause = whyMisindexed(trace).orElse(padded);
  return {"The guard stops every index from {0} up."_t(scene.pixels()).then(cause.why), cause.blames};
}

}  // namespace gridlens
