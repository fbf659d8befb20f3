#include "app/base/error.h"
#include "app/base/text.h"
#include "app/course/checker.h"
#include "app/course/quantities.h"

namespace gridlens {
namespace {

Question questionOf(const PredictTask& task, const Trace& trace, const Analysis& analysis,
                    const OccupancyBasis* shown) {
  const std::optional<MapCell> cell = task.about ? findCell(trace, *task.about) : std::nullopt;
  return {trace, analysis, cell.value_or(MapCell{{-1, -1}, std::nullopt, 0}), shown};
}

Quantity::Value valueOf(const Quantity& quantity, const Question& question) {
  if (quantity.subject == Subject::thread && !question.cell.record) return std::nullopt;
  return quantity.value(question);
}

Phrase noSuchValue(const Quantity& quantity) { return "This launch has no value for “{0}”."_t(quantity.label); }

Phrase hintFor(const Quantity& quantity, const Question& question, Count guess, Count value) {
  if (guess < 0) return "{0} is too low."_t(guess).then("Counting starts at 0."_t);
  Phrase verdict = guess < value ? "{0} is too low."_t(guess) : "{0} is too high."_t(guess);
  if (guess > kLargestGuess) return verdict;
  for (const std::string& name : quantity.mistakenFor) {
    const Quantity& other = quantityNamed(name);
    if (valueOf(other, question) != guess) continue;
    verdict = "{0} is the answer for “{1}”, not for “{2}”."_t(guess, other.label, quantity.label);
    break;
  }
  return verdict.then(quantity.hint(question, guess));
}

}  // namespace

std::vector<Count> valuesAskedFor(const PredictTask& task, const Trace& trace, const Analysis& analysis,
                                  const OccupancyBasis* shown) {
  const Question question = questionOf(task, trace, analysis, shown);
  std::vector<Count> values;
  for (const Quantity* quantity : task.quantities) {
    const Quantity::Value value = valueOf(*quantity, question);
    if (!value) throw BadInput(noSuchValue(*quantity));
    values.push_back(*value);
  }
  return values;
}

Feedback checkPrediction(const PredictTask& task, const std::vector<std::string>& typed, const Trace& trace,
                         const Analysis& analysis, const OccupancyBasis* shown) {
  const Question question = questionOf(task, trace, analysis, shown);
  for (std::size_t field = 0; field < task.quantities.size(); ++field) {
    const Quantity& quantity = *task.quantities[field];
    const Quantity::Value value = valueOf(quantity, question);
    if (!value) return {false, noSuchValue(quantity), field};
    const std::optional<Count> guess = parseInteger(trim(narrowed(typed.at(field))));
    if (!guess) return {false, "Type a whole number for “{0}”."_t(quantity.label), field};
    if (*guess != *value) return {false, hintFor(quantity, question, *guess, *value), field};
  }
  return {true, {}};
}

}  // namespace gridlens
