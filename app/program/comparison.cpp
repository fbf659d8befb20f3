#include "app/program/comparison.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <regex>

#include "app/base/error.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

// std::regex takes stack for each character that it matches.
constexpr std::size_t kMostSearched = 300;
constexpr std::size_t kMostQuoted = 120;
constexpr std::string_view kDecimalDigits = "0123456789";
constexpr std::string_view kSpaces = " \t\r";

struct Token {
  std::string_view text;
  std::optional<double> value;

  bool isReal() const { return value && text.find_first_of(".eE") != std::string_view::npos; }
};

struct OutputLine {
  std::size_t number;
  std::string_view text;
  std::vector<Token> tokens;
};

// Of the number, such as -1.5e3, with which the text starts; 0 if there is none.
std::size_t lengthOfNumber(std::string_view text) {
  const auto past = [&](std::size_t at, std::string_view one) {
    return at + (text.substr(at, 1).find_first_of(one) == 0);
  };
  // The end of the digits at `start`, or else `otherwise`.
  const auto digits = [&](std::size_t start, std::size_t otherwise) {
    const std::size_t end = std::min(text.find_first_not_of(kDecimalDigits, start), text.size());
    return end > start ? end : otherwise;
  };
  std::size_t end = digits(past(0, "-"), 0);
  if (end == 0) return 0;
  end = digits(past(end, "."), end);
  return past(end, "eE") == end ? end : digits(past(end + 1, "+-"), end);
}

// Numbers, words and single signs.
std::vector<Token> tokensOf(std::string_view text) {
  const auto isLetter = [](unsigned char byte) { return byte >= 0x80 || std::isalpha(byte) != 0; };
  std::vector<Token> tokens;
  while (text.find_first_not_of(kSpaces) != std::string_view::npos) {
    text.remove_prefix(text.find_first_not_of(kSpaces));
    const std::size_t number = lengthOfNumber(text);
    const std::size_t letters = std::ranges::find_if_not(text, isLetter) - text.begin();
    const std::size_t length = std::max({number, letters, std::size_t{1}});
    tokens.push_back({text.substr(0, length), parseDecimal(text.substr(0, number))});
    text.remove_prefix(length);
  }
  return tokens;
}

std::regex patternOf(const OutputRules& rules) {
  try {
    return std::regex(rules.ignored);
  } catch (const std::regex_error&) {
    throw BadInput("\"{0}\" is not a regular expression."_t(excerpt(rules.ignored)));
  }
}

std::vector<OutputLine> linesOf(std::string_view output, const OutputRules& rules) {
  const std::regex ignored = patternOf(rules);
  std::vector<OutputLine> lines;
  std::size_t number = 0;
  for (const std::string_view line : split(output, '\n')) {
    ++number;
    if (!rules.ignored.empty() && std::regex_search(std::string(line.substr(0, kMostSearched)), ignored)) continue;
    if (std::vector<Token> tokens = tokensOf(line); !tokens.empty()) lines.push_back({number, line, std::move(tokens)});
  }
  return lines;
}

// A number near 0 is judged against the median size of the others, or against 1 if that is less.
double leastScaleOf(const std::vector<OutputLine>& lines) {
  std::vector<double> sizes;
  for (const OutputLine& line : lines) {
    for (const Token& token : line.tokens) {
      if (const double size = std::abs(token.value.value_or(0)); token.isReal() && size > 0) sizes.push_back(size);
    }
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 1 : std::min(1.0, sizes[sizes.size() / 2]);
}

// A long line is quoted from shortly before the token that differs.
std::string quoted(const OutputLine& line, std::size_t token) {
  constexpr std::size_t kTokensBefore = 4;
  if (line.text.size() <= kMostQuoted || token <= kTokensBefore) return excerpt(trim(line.text), kMostQuoted);
  return "…" +
         excerpt(line.text.substr(line.tokens[token - kTokensBefore].text.data() - line.text.data()), kMostQuoted);
}

// Whether the expected lines are all there, with any others between them.
template <class Agree>
bool hasInOrder(const std::vector<OutputLine>& actual, const std::vector<OutputLine>& expected, Agree agree) {
  std::size_t found = 0;
  for (const OutputLine& line : actual) {
    if (found < expected.size() && std::ranges::equal(line.tokens, expected[found].tokens, agree)) ++found;
  }
  return found == expected.size();
}

Phrase firstDifference(std::string_view actualText, std::string_view expectedText, const OutputRules& rules) {
  const std::vector<OutputLine> actual = linesOf(actualText, rules);
  const std::vector<OutputLine> expected = linesOf(expectedText, rules);
  const double leastScale = leastScaleOf(expected);
  const auto agree = [&](const Token& ours, const Token& theirs) {
    if (ours.value == 0.0 && theirs.value == 0.0) return true;  // -0 too
    if (!ours.value || !theirs.value || (!ours.isReal() && !theirs.isReal())) return ours.text == theirs.text;
    return std::abs(*ours.value - *theirs.value) <= rules.tolerance * std::max(std::abs(*theirs.value), leastScale);
  };
  if (rules.allowsMoreLines && hasInOrder(actual, expected, agree)) return {};
  const std::size_t both = std::min(actual.size(), expected.size());
  for (std::size_t i = 0; i < both; ++i) {
    const auto [ours, theirs] = std::ranges::mismatch(actual[i].tokens, expected[i].tokens, agree);
    if (ours == actual[i].tokens.end() && theirs == expected[i].tokens.end()) continue;
    const std::size_t token = ours - actual[i].tokens.begin();
    return "Line {0} is \"{1}\", where the reference prints \"{2}\"."_t(actual[i].number, quoted(actual[i], token),
                                                                        quoted(expected[i], token));
  }
  if (actual.size() > both)
    return "Line {0} is \"{1}\", where the reference prints no more."_t(actual[both].number, quoted(actual[both], 0));
  if (expected.size() > both) return "It ends where the reference prints \"{0}\"."_t(quoted(expected[both], 0));
  return {};
}

}  // namespace

ProgramOutcome outcomeOf(const ProgramRun& run) { return {run.output, run.exitCode, !run.launches().empty()}; }

void requireValid(const OutputRules& rules) { patternOf(rules); }

std::vector<Finding> compareOutcomes(const ProgramOutcome& actual, const ProgramOutcome& expected,
                                     const OutputRules& rules) {
  std::vector<Finding> findings;
  if (expected.launches && !actual.launches) {
    findings.push_back({FindingCode::noLaunch,
                        "The program launches no kernel"_t,
                        {},
                        "The reference does its work on the GPU, and so must this."_t});
  }
  Phrase difference = firstDifference(actual.output, expected.output, rules);
  if (!actual.exitCode) difference = "The program did not return."_t;
  if (actual.exitCode && expected.exitCode && actual.exitCode != expected.exitCode)
    difference = difference.then("It returns {0}, and the reference {1}."_t(*actual.exitCode, *expected.exitCode));
  if (!difference.empty()) findings.push_back({FindingCode::wrongOutput, "The output is wrong"_t, difference});
  return findings;
}

}  // namespace gridlens
