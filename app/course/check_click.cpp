#include <fmt/format.h>

#include "app/course/checker.h"
#include "app/model/lesson/arithmetic.h"

namespace gridlens {
namespace {

Phrase whoIsThere(const Trace& trace, const MapCell& cell) {
  if (!cell.record) return "You picked pixel {0}, which has no thread."_t(positionText(trace.shape(), cell.at));
  return "You picked {0}, at {1}."_t(threadName(trace, trace.threadOf(cell.recordNumber)),
                                     positionText(trace.shape(), cell.at));
}

// Only the axis that is wrong, with the student's thread in the formula.
Phrase wayTo(Point wanted, const Trace& trace, const MapCell& clicked) {
  if (!clicked.record) return {};
  const Coords coords = trace.scene.coords;
  if (coords == Coords::stride) {
    return "From there it moves {0} along x and {1} along y, and never meets {2}."_t(
        Count{trace.grid.x} * trace.block.x, Count{trace.grid.y} * trace.block.y, positionText(trace.shape(), wanted));
  }
  const auto axesOf = [&](Point at) {
    const auto [x, y, z] = trace.shape().coordinatesOf(at);
    return std::array{x, y, z};
  };
  const std::array has = axesOf(clicked.at);
  const std::array needs = axesOf(wanted);
  const int axis = has[0] != needs[0] ? 0 : has[1] != needs[1] ? 1 : 2;
  const std::string working =
      substituted(coordinateExpression(trace.scene, axis), threadValues(trace, *clicked.record));
  return "Its {0} is {1} = {2}, and you need {3}."_t(coordinateName(trace.scene, axis), working, has[axis],
                                                     needs[axis]);
}

// A thread that loops has several pixels, and the launch map shows it only once.
bool alsoVisits(Point wanted, const MapCell& clicked, const Trace& trace) {
  const std::optional<MapCell> owner = findCell(trace, wanted);
  return clicked.record && owner && owner->record &&
         trace.threadOf(owner->recordNumber) == trace.threadOf(clicked.recordNumber);
}

Feedback checkPlace(const Place& place, const MapCell& clicked, const Trace& trace) {
  const Scene& scene = trace.scene;
  if (const auto* index = std::get_if<IndexPlace>(&place)) {
    if (!scene.contains(clicked.at))
      return {false, "{0} is outside the image."_t(positionText(trace.shape(), clicked.at))};
    if (scene.elementAt(clicked.at) == index->element) return {true, {}};
    const auto [x, y, z] = trace.shape().coordinatesOf(clicked.at);
    const std::string row = scene.depth > 1 ? fmt::format("({} * {} + {})", z, scene.height, y) : std::to_string(y);
    return {false, "Pixel {0} has index {1} * {2} + {3} = {4}."_t(positionText(trace.shape(), clicked.at), row,
                                                                  scene.pitch(), x, scene.elementAt(clicked.at))};
  }
  if (const auto* at = std::get_if<Point>(&place)) {
    if (clicked.at == *at || alsoVisits(*at, clicked, trace)) return {true, {}};
    const auto [x, y, z] = trace.shape().coordinatesOf(*at);
    const bool swapped = clicked.at == trace.shape().placeOf({y, x, z});
    return {
        false,
        whoIsThere(trace, clicked).then(swapped ? "x is the column and y is the row."_t : wayTo(*at, trace, clicked))};
  }
  const auto& [block, thread] = std::get<ThreadPlace>(place);
  const bool inBlock = clicked.record && clicked.record->block() == block;
  if (inBlock && clicked.record->thread() == thread) return {true, {}};
  return {false, whoIsThere(trace, clicked)
                     .then(inBlock ? "The block is right. Inside it, count from 0 again."_t
                                   : "Find block {0} first: x counts across and y down, from 0."_t(
                                         positionText(block, trace.grid)))};
}

Feedback checkKind(CellKind kind, const MapCell& clicked, const Trace& trace) {
  const Scene& scene = trace.scene;
  const Triple<Count> at = trace.shape().coordinatesOf(clicked.at);
  const auto is = [&](ThreadState state) { return clicked.record && clicked.record->state() == state; };
  const auto marked = [&](std::uint8_t mask, std::uint8_t wanted) {
    return trace.marks() && scene.contains(clicked.at) &&
           (trace.marks().get()[scene.elementAt(clicked.at)] & mask) == wanted;
  };
  const auto unless = [&](bool right, const Phrase& hint) {
    return Feedback{right, right ? Phrase() : whoIsThere(trace, clicked).then(hint)};
  };
  switch (kind) {
    case CellKind::idleRight:
      return unless(is(ThreadState::idle) && at.x >= scene.width && at.y < scene.height,
                    "Look for x ≥ {0} with y < {1}."_t(scene.width, scene.height));
    case CellKind::idleBelow:
      return unless(is(ThreadState::idle) && at.y >= scene.height && at.x < scene.width,
                    "Look for y ≥ {0} with x < {1}."_t(scene.height, scene.width));
    case CellKind::stray:
      return unless(is(ThreadState::stray),
                    "Look for a thread outside the image whose index is still below {0}."_t(scene.elements()));
    case CellKind::outOfBounds:
      return unless(is(ThreadState::outOfBounds),
                    "Look for a thread that writes an index of {0} or more."_t(scene.elements()));
    case CellKind::missed: return unless(marked(kWritten, 0), "Look for a pixel that no thread wrote."_t);
    case CellKind::duplicate:
      return unless(marked(kWrittenAgain, kWrittenAgain), "Look for a pixel that two threads wrote."_t);
  }
  return {};
}

}  // namespace

Feedback checkClick(const ClickTask& task, const MapCell& clicked, const Trace& trace) {
  if (const auto* place = std::get_if<Place>(&task.target)) return checkPlace(*place, clicked, trace);
  return checkKind(std::get<CellKind>(task.target), clicked, trace);
}

}  // namespace gridlens
