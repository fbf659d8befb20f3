#include "app/base/error.h"
#include "app/base/text.h"
#include "app/course/checker.h"
#include "app/course/quantities.h"

namespace gridlens {
namespace {

Evidence evidenceFor(const PredictTask& task, const Trace& trace, const Analysis& analysis) {
  const std::optional<Spot> spot = task.about ? findSpot(trace, *task.about) : std::nullopt;
  return {trace, analysis, spot.value_or(Spot{{-1, -1}, std::nullopt, 0})};
}

Quantity::Value valueOf(const Quantity& quantity, const Evidence& evidence) {
  if (quantity.subject == Subject::thread && !evidence.spot.record) return std::nullopt;
  return quantity.value(evidence);
}

Phrase noSuchValue(const Quantity& quantity) { return "This launch has no value for “{0}”."_t(quantity.label); }

Phrase hintFor(const Quantity& quantity, const Evidence& evidence, Count guess, Count value) {
  if (guess < 0) return "{0} is too low."_t(guess).then("Counting starts at 0."_t);
  Phrase verdict = guess < value ? "{0} is too low."_t(guess) : "{0} is too high."_t(guess);
  if (guess > kLargestGuess) return verdict;
  for (const std::string& name : quantity.mistakenFor) {
    const Quantity& other = quantityNamed(name);
    if (valueOf(other, evidence) != guess) continue;
    verdict = "{0} is the answer for “{1}”, not for “{2}”."_t(guess, other.label, quantity.label);
    break;
  }
  return verdict.then(quantity.hint(evidence, guess));
}

}  // namespace

std::vector<Count> valuesAskedFor(const PredictTask& task, const Trace& trace, const Analysis& analysis) {
  const Evidence evidence = evidenceFor(task, trace, analysis);
  std::vector<Count> values;
  for (const Quantity* quantity : task.quantities) {
    const Quantity::Value value = valueOf(*quantity, evidence);
    if (!value) throw BadInput(noSuchValue(*quantity));
    values.push_back(*value);
  }
  return values;
}

Feedback checkPrediction(const PredictTask& task, const std::vector<std::string>& typed, const Trace& trace,
                         const Analysis& analysis) {
  const Evidence evidence = evidenceFor(task, trace, analysis);
  for (std::size_t field = 0; field < task.quantities.size(); ++field) {
    const Quantity& quantity = *task.quantities[field];
    const Quantity::Value value = valueOf(quantity, evidence);
    if (!value) return {false, noSuchValue(quantity), field};
    const std::optional<Count> guess = parseInteger(trim(narrowed(typed.at(field))));
    if (!guess) return {false, "Type a whole number for “{0}”."_t(quantity.label), field};
    if (*guess != *value) return {false, hintFor(quantity, evidence, *guess, *value), field};
  }
  return {true, {}};
}

}  // namespace gridlens
