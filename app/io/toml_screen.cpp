#include "app/io/toml_screen.h"

#include <fmt/format.h>

#include "app/base/text.h"

namespace gridlens {
namespace {

constexpr int kMostDots = 32;

// Writes the string that `rest` starts with as one in double quotes, which can hold escapes. Returns its length.
std::size_t copyString(std::string_view rest, std::string& out) {
  const char quote = rest.front();
  const std::size_t quotes = rest.starts_with(std::string(3, quote)) ? 3 : 1;
  const std::string_view closer = rest.substr(0, quotes);
  out.append(quotes, '"');
  bool escaped = false;
  for (std::size_t at = quotes; at < rest.size();) {
    // A long string may end in quotes of its own.
    const bool lastQuotes = quotes == 1 || !rest.substr(at + 1).starts_with(closer);
    if (!escaped && rest.substr(at).starts_with(closer) && lastQuotes) {
      out.append(quotes, '"');
      return at + quotes;
    }
    if (quotes == 1 && rest[at] == '\n') return at;
    const char32_t character = nextCharacter(rest, at);
    if (character > 127) {
      out += escaped ? "?" : fmt::format("\\U{:08X}", static_cast<unsigned>(character));
    } else {
      if (quote == '\'' && (character == '\\' || character == '"')) out += '\\';
      out += static_cast<char>(character);
    }
    escaped = !escaped && quote == '"' && character == '\\';
  }
  return rest.size();
}

}  // namespace

ScreenedToml screenToml(std::string_view text) {
  std::string ascii;
  int dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const char32_t character = nextCharacter(text, at);
    if (character > 127) return {ascii, "unexpected " + std::string(text.substr(start, at - start))};
    dots = character == '=' || character == ',' || character == '\n' ? 0 : dots + (character == '.' ? 1 : 0);
    if (dots > kMostDots) return {ascii, "a key has too many parts"};
    if (character == '"' || character == '\'') {
      at = start + copyString(text.substr(start), ascii);
    } else if (character == '#') {
      at = std::min(text.size(), text.find('\n', at));
    } else {
      ascii += static_cast<char>(character);
    }
  }
  return {ascii, {}};
}

}  // namespace gridlens
