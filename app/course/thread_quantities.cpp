#include "app/course/quantities.h"
#include "app/model/arithmetic.h"

namespace gridlens {
namespace {

using Value = Quantity::Value;

// The checker asks for a quantity of Subject::thread only where there is a thread.
Record recordOf(const Evidence& e) { return e.spot.record.value_or(Record{}); }
Values valuesOf(const Evidence& e) { return threadValues(e.trace, recordOf(e)); }

Phrase workOut(const Evidence& e, const std::string& expression) {
  return "Here {0} is {1}."_t(expression, substituted(expression, valuesOf(e)));
}

template <std::uint32_t Dim3::* axis>
Phrase coordinateHint(const Evidence& e, Count guess) {
  const Record record = recordOf(e);
  const Coords coords = e.trace.scene.coords;
  const bool forgotBlocks = coords == Coords::xy && guess == record.thread().*axis;
  return (forgotBlocks ? "That is its place inside its block; add the threads of the blocks before it."_t : Phrase())
      .then(workOut(e, axis == &Dim3::x ? xExpression(coords) : yExpression(coords)));
}

Phrase indexHint(const Evidence& e, Count guess) {
  const Scene& scene = e.trace.scene;
  const Phrase lands = guess < scene.elements() && scene.contains(scene.pixelOf(guess))
                           ? "Index {0} is pixel {1}."_t(guess, positionText(scene.pixelOf(guess)))
                           : Phrase();
  return lands.then(workOut(e, indexExpression(scene.index)));
}

Phrase idHint(const Evidence& e, Count /*guess*/) {
  const Values values = valuesOf(e);
  return "Before it come {0} whole {0|block|blocks} of {1} threads, and {2} {2|thread|threads} of its own block."_t(
      values.at("blockId"), values.at("threadsPerBlock"), values.at("localId"));
}

Value writesOfThread(const Evidence& e) {
  const Count id = e.trace.threadOf(e.spot.recordNumber);
  return recordOf(e).writes() ? e.trace.firstRecordOf(id + 1) - e.trace.firstRecordOf(id) : 0;
}

Phrase writesHint(const Evidence& e, Count /*guess*/) {
  const Scene& scene = e.trace.scene;
  if (scene.coords != Coords::stride) return workOut(e, guardExpression(scene.guard, scene.coords));
  const Values values = valuesOf(e);
  return "It starts at {0} and moves {1} along x and {2} along y, while it is inside the {3} image."_t(
      positionText(Point{values.at("x0"), values.at("y0")}), Count{e.trace.grid.x} * scene.block.x,
      Count{e.trace.grid.y} * scene.block.y, sizeText(scene.width, scene.height));
}

Value outputAtPixel(const Evidence& e) {
  if (!e.trace.output || !e.trace.scene.contains(e.spot.at)) return std::nullopt;
  return e.trace.output.get()[e.trace.scene.elementAt(e.spot.at)];
}

Phrase outputHint(const Evidence& e, Count /*guess*/) {
  const Count element = e.trace.scene.elementAt(e.spot.at);
  if ((e.trace.marks.get()[element] & kWritten) == 0) return "No thread writes it, so it keeps the value it had."_t;
  return "The input there is {0}. Is {0} >= {1}?"_t(int{e.trace.input.get()[element]}, e.trace.scene.threshold);
}

}  // namespace

std::vector<Quantity> threadQuantities() {
  constexpr Subject kThread = Subject::thread;
  // clang-format off
  return {
      {"x", "x", kThread, [](const Evidence& e) -> Value { return recordOf(e).x; }, coordinateHint<&Dim3::x>, {"y"}},
      {"y", "y", kThread, [](const Evidence& e) -> Value { return recordOf(e).y; }, coordinateHint<&Dim3::y>, {"x"}},
      {"index", "the pixel's index"_t, kThread, [](const Evidence& e) -> Value { return recordOf(e).index; },
       indexHint, {"id"}},
      {"id", "the thread's flat id"_t, kThread, [](const Evidence& e) -> Value { return valuesOf(e).at("id"); },
       idHint, {"index", "local-id"}},
      {"block-id", "blockId", kThread, [](const Evidence& e) -> Value { return valuesOf(e).at("blockId"); },
       [](const Evidence& e, Count) { return workOut(e, blockIdExpression(dimensionsOf(e.trace.grid))); }, {}},
      {"local-id", "localId", kThread, [](const Evidence& e) -> Value { return valuesOf(e).at("localId"); },
       [](const Evidence& e, Count) { return workOut(e, localIdExpression(dimensionsOf(e.trace.scene.block))); }, {}},
      {"writes", "pixels that it writes"_t, kThread, writesOfThread, writesHint, {}},
      {"output", "output value"_t, Subject::pixel, outputAtPixel, outputHint, {}},
  };
  // clang-format on
}

}  // namespace gridlens
