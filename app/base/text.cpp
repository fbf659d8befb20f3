#include "app/base/text.h"

#include <fast_float/fast_float.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

namespace gridlens {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= to.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool isListed(std::string_view word, std::string_view list) { return std::ranges::count(split(list, ' '), word) > 0; }

bool isWordCharacter(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

int lineNumberAt(std::string_view text, std::size_t position) {
  return static_cast<int>(std::ranges::count(text.substr(0, position), '\n')) + 1;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (std::size_t i = 0; i < parts.size(); ++i) joined.append(i > 0 ? separator : "").append(parts[i]);
  return joined;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string replaceFields(std::string_view text,
                          const std::function<std::optional<std::string>(std::string_view)>& lookUp) {
  std::string replaced;
  while (true) {
    const std::size_t open = text.find('{');
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) return replaced.append(text);
    const std::optional<std::string> value = lookUp(text.substr(open + 1, close - open - 1));
    replaced.append(text.substr(0, open)).append(value.value_or("{"));
    text.remove_prefix((value ? close : open) + 1);
  }
}

std::string narrowed(std::string_view text) {
  std::string narrow;
  for (std::size_t at = 0; at < text.size();) {
    char32_t character = nextCharacter(text, at);
    if (character >= 0xFF01 && character <= 0xFF5E) character -= 0xFF01 - U'!';
    if (character == 0x3000 || character == 0xA0) character = U' ';
    appendCharacter(narrow, character);
  }
  return narrow;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
  const std::string digits(trim(text));
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return number;
}

std::optional<double> parseDecimal(std::string_view text) {
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<double> parseRealLiteral(std::string_view text) {
  if (text.ends_with('f')) text.remove_suffix(1);
  return parseDecimal(text);
}

std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  if (number < 10000) return digits;
  for (std::ptrdiff_t at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

bool isUtf8(std::string_view text) { return utf8::is_valid(text); }

char32_t nextCharacter(std::string_view text, std::size_t& position) {
  auto next = text.begin() + position;
  try {
    const char32_t character = utf8::next(next, text.end());
    position = next - text.begin();
    return character;
  } catch (const utf8::exception&) {
    ++position;
    return kReplacement;
  }
}

void appendCharacter(std::string& text, char32_t character) { utf8::append(character, text); }

std::string excerpt(std::string_view text, std::size_t mostCharacters) {
  std::string shown;
  std::size_t at = 0;
  for (std::size_t count = 0; at < text.size() && count < mostCharacters; ++count) {
    const char32_t character = nextCharacter(text, at);
    appendCharacter(shown, character < 0x20 || (character >= 0x7F && character < 0xA0) ? U'?' : character);
  }
  return at < text.size() ? shown + "…" : shown;
}

std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string typed = lowercase(word.substr(0, 64));
  std::optional<std::string> nearest;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 2) + 1;
  for (const std::string& candidate : candidates) {
    const bool extends = candidate.size() > 2 && typed.starts_with(candidate);
    const std::size_t distance = extends ? 1 : editDistance(typed, candidate);
    if (distance < least && distance < candidate.size()) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace gridlens
