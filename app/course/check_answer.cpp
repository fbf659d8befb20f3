#include "app/base/text.h"
#include "app/course/checker.h"

namespace gridlens {
namespace {

std::string plainAnswer(std::string_view text) { return replaceAll(lowercase(trim(narrowed(text))), " ", ""); }

bool saysTheSame(const std::string& one, const std::string& other) {
  const std::optional<Count> whole = parseInteger(one);
  if (whole && parseInteger(other)) return whole == parseInteger(other);
  if (whole && plainAnswer(grouped(*whole)) == other) return true;
  return one == other || (parseDecimal(one) && parseDecimal(one) == parseDecimal(other));
}

}  // namespace

Feedback checkOption(const ChooseTask& task, std::size_t chosen) {
  return chosen == task.right ? Feedback{true, {}} : Feedback{false, "That is not it."_t};
}

Feedback checkAnswer(const AnswerTask& task, std::string_view typed) {
  const std::string given = plainAnswer(typed);
  if (given.empty()) return {false, "Type an answer."_t};
  const auto fits = [&](const std::string& accepted) { return saysTheSame(plainAnswer(accepted), given); };
  if (std::ranges::any_of(task.accepted, fits)) return {true, {}};
  return {false, "“{0}” is not the answer."_t(excerpt(replaceAll(trim(typed), "`", "'")))};
}

}  // namespace gridlens
