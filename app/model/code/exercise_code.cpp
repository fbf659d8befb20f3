#include "app/model/code/exercise_code.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

// "ifdef" and "SOLUTION" for "# ifdef SOLUTION // part 1". Empty for a line of code.
std::vector<std::string> wordsOfDirective(std::string_view line) {
  line = trim(line.substr(0, std::min(line.find("//"), line.find("/*"))));
  if (!line.starts_with('#')) return {};
  std::vector<std::string> words{""};
  for (const char letter : trim(line.substr(1))) {
    if (isWordCharacter(letter)) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

}  // namespace

ExerciseCode splitExercise(const SourceFile& source) {
  enum class Branch : std::uint8_t { both, solution, start };
  ExerciseCode code;
  Branch branch = Branch::both;
  int depth = 0;  // of the author's own #if within a part
  int number = 0;
  const auto error = [&](const Phrase& why) {
    return BadInput("{0}, line {1}: {2}"_t(excerpt(source.name()), number, why));
  };
  for (const std::string_view line : split(source.text, '\n')) {
    ++number;
    const std::vector<std::string> words = wordsOfDirective(line);
    const std::string directive = words.empty() ? "" : words.front();
    const bool isOurs = branch != Branch::both && depth == 0;
    if (branch == Branch::both && words == std::vector<std::string>{"ifdef", "SOLUTION"}) {
      branch = Branch::solution;
      code.solvedParts.emplace_back();
    } else if (std::ranges::count(words, "SOLUTION") > 0 || (isOurs && directive.starts_with("elif"))) {
      // Any other form would hand the solution to the student.
      throw error("Mark a solved part only with #ifdef SOLUTION, #else and #endif, and none within another."_t);
    } else if (isOurs && (directive == "else" || directive == "endif")) {
      branch = directive == "else" ? Branch::start : Branch::both;
    } else {
      if (branch != Branch::both) depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
      if (branch != Branch::start) code.solution += line;
      if (branch != Branch::solution) code.start.append(line) += '\n';
      if (branch == Branch::solution) code.solvedParts.back().append(line) += '\n';
    }
    code.solution += '\n';
  }
  if (branch != Branch::both) throw error("An #ifdef SOLUTION has no #endif."_t);
  if (code.solvedParts.empty()) throw error("No part is left to the student. Mark one with #ifdef SOLUTION."_t);
  if (code.start.ends_with("\n\n")) code.start.pop_back();
  return code;
}

}  // namespace gridlens
