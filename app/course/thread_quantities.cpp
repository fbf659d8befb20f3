#include <cmath>

#include "app/course/quantities.h"
#include "app/model/lesson/arithmetic.h"

namespace gridlens {
namespace {

using Value = Quantity::Value;

// The checker asks for a quantity of Subject::thread only where there is a thread.
Record recordOf(const Question& q) { return q.cell.record.value_or(Record{}); }
Values valuesOf(const Question& q) { return threadValues(q.trace, recordOf(q)); }

Phrase workOut(const Question& q, const std::string& expression) {
  return "Here {0} is {1}."_t(expression, substituted(expression, valuesOf(q)));
}

template <std::uint32_t Dim3::* axis>
Phrase coordinateHint(const Question& q, Count guess) {
  const Record record = recordOf(q);
  const Coords coords = q.trace.scene.coords;
  const bool forgotBlocks = coords == Coords::xy && guess == record.thread().*axis;
  return (forgotBlocks ? "That is its place inside its block; add the threads of the blocks before it."_t : Phrase())
      .then(workOut(q, coordinateExpression(q.trace.scene, axis == &Dim3::x ? 0 : 1)));
}

Phrase indexHint(const Question& q, Count guess) {
  const Scene& scene = q.trace.scene;
  const Phrase lands = guess < scene.elements() && scene.contains(scene.pixelOf(guess))
                           ? "Index {0} is pixel {1}."_t(guess, positionText(scene.shape(), scene.pixelOf(guess)))
                           : Phrase();
  return lands.then(workOut(q, indexExpression(scene)));
}

Phrase idHint(const Question& q, Count /*guess*/) {
  const Values values = valuesOf(q);
  return "Before it come {0} whole {0|block|blocks} of {1} threads, and {2} {2|thread|threads} of its own block."_t(
      values.at("blockId"), values.at("threadsPerBlock"), values.at("localId"));
}

Value writesOfThread(const Question& q) {
  const Count id = q.trace.threadOf(q.cell.recordNumber);
  return recordOf(q).writes() ? q.trace.firstRecordOf(id + 1) - q.trace.firstRecordOf(id) : 0;
}

Phrase writesHint(const Question& q, Count /*guess*/) {
  const Scene& scene = q.trace.scene;
  if (scene.coords != Coords::stride) return workOut(q, guardExpression(scene));
  const Values values = valuesOf(q);
  return "It starts at {0} and moves {1} along x and {2} along y, while it is inside the {3} image."_t(
      positionText(Point{values.at("x0"), values.at("y0")}), Count{q.trace.grid.x} * scene.block.x,
      Count{q.trace.grid.y} * scene.block.y, sizeText(scene.shape()));
}

Value outputAtPixel(const Question& q) {
  if (q.trace.output < 0) return std::nullopt;
  const Buffer& output = q.trace.buffers[q.trace.output];
  if (!output.values || !output.shape.contains(q.cell.at) || output.type.components.size() != 1) return std::nullopt;
  const double value =
      output.type.components.front().read(output.values.get() + output.shape.elementAt(q.cell.at) * output.type.bytes);
  const bool isWhole = std::abs(value) <= kLargestGuess && value == std::floor(value);
  return isWhole ? Value(static_cast<Count>(value)) : std::nullopt;
}

Phrase outputHint(const Question& q, Count /*guess*/) {
  if (q.trace.kernel) return "Find the thread that writes it, and follow its lines from the top."_t;
  const Count element = q.trace.scene.elementAt(q.cell.at);
  if ((q.trace.marks().get()[element] & kWritten) == 0) return "No thread writes it, so it keeps the value it had."_t;
  return "The input there is {0}. Is {0} >= {1}?"_t(int{q.trace.buffers[kInputBuffer].values.get()[element]},
                                                    q.trace.scene.threshold);
}

}  // namespace

std::vector<Quantity> threadQuantities() {
  constexpr Subject kThread = Subject::thread;
  // clang-format off
  return {
      {"x", "x", kThread, [](const Question& q) -> Value { return recordOf(q).x; }, coordinateHint<&Dim3::x>, {"y"}},
      {"y", "y", kThread, [](const Question& q) -> Value { return valuesOf(q).at("y"); }, coordinateHint<&Dim3::y>, {"x"}},
      {"index", "the pixel's index"_t, kThread, [](const Question& q) -> Value { return recordOf(q).index; },
       indexHint, {"id"}},
      {"id", "the thread's flat id"_t, kThread, [](const Question& q) -> Value { return valuesOf(q).at("id"); },
       idHint, {"index", "local-id"}},
      {"block-id", "blockId", kThread, [](const Question& q) -> Value { return valuesOf(q).at("blockId"); },
       [](const Question& q, Count) { return workOut(q, blockIdExpression(dimensionsOf(q.trace.grid))); }, {}},
      {"local-id", "localId", kThread, [](const Question& q) -> Value { return valuesOf(q).at("localId"); },
       [](const Question& q, Count) { return workOut(q, localIdExpression(dimensionsOf(q.trace.block))); }, {}},
      {"writes", "pixels that it writes"_t, kThread, writesOfThread, writesHint, {}},
      {"output", "output value"_t, Subject::pixel, outputAtPixel, outputHint, {}},
  };
  // clang-format on
}

}  // namespace gridlens
