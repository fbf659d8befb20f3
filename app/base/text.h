#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridlens {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
// Whether `word` is one of those in `list`, which has spaces between them.
bool isListed(std::string_view word, std::string_view list);
// An ASCII letter, a digit or an underscore, as in the names of C.
bool isWordCharacter(char character);
// The number, from 1, of the line that holds this position.
int lineNumberAt(std::string_view text, std::size_t position);

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

// Replaces each {field} by what `lookUp` gives for it, and keeps those for which it gives nothing.
std::string replaceFields(std::string_view text,
                          const std::function<std::optional<std::string>(std::string_view)>& lookUp);

// Maps the full-width characters that a Chinese keyboard types (９，５) to ASCII.
std::string narrowed(std::string_view text);
// Nothing unless all of the text is one whole number.
std::optional<std::int64_t> parseInteger(std::string_view text);
// Nothing unless all of the text is one finite number, such as -1.5e3.
std::optional<double> parseDecimal(std::string_view text);
// The same, but it may end in f, as a float does in C.
std::optional<double> parseRealLiteral(std::string_view text);
// 8294400 as "8,294,400"; numbers of up to four digits stay as they are.
std::string grouped(std::int64_t number);

bool isUtf8(std::string_view text);
// Reads the character at `position` and moves past it. A byte that is not UTF-8 gives U+FFFD.
char32_t nextCharacter(std::string_view text, std::size_t& position);
void appendCharacter(std::string& text, char32_t character);
// A user's value made fit for one line of a message: short, valid UTF-8, without control characters.
std::string excerpt(std::string_view text, std::size_t mostCharacters = 60);

// The candidate that a misspelt word most likely means, if any is close.
std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace gridlens
