#include "app/compile/lexing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "app/base/text.h"

namespace gridlens {
namespace {

std::size_t after(std::string_view text, std::string_view closing, std::size_t from) {
  const std::size_t at = text.find(closing, from);
  return at == std::string_view::npos ? text.size() : at + closing.size();
}

// A backslash escapes `closing`, and joins lines.
std::size_t afterEscaped(std::string_view text, char closing) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != closing && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

// What follows the # of a directive.
std::string_view directiveIn(std::string_view line) {
  line = trim(line);
  return line.starts_with('#') ? trim(line.substr(1)) : std::string_view();
}

std::size_t lengthOfDisabledCode(std::string_view text) {
  std::size_t at = 0;
  for (int depth = 0; at < text.size();) {
    const std::size_t end = after(text, "\n", at);
    const std::string_view directive = directiveIn(text.substr(at, end - at));
    at = end;
    depth += static_cast<int>(directive.starts_with("if")) - static_cast<int>(directive.starts_with("endif"));
    if (depth == 0 || (depth == 1 && directive.starts_with("el"))) break;
  }
  return at;
}

}  // namespace

std::size_t lengthOfLine(std::string_view text) { return afterEscaped(text, '\n'); }

std::size_t lengthToPass(std::string_view text) {
  if (text.starts_with("//")) return lengthOfLine(text);
  if (text.starts_with("/*")) return after(text, "*/", 2);
  if (text[0] == '"' || text[0] == '\'') return afterEscaped(text, text[0]);
  if (text[0] == '#') {
    const std::string_view directive = directiveIn(text.substr(0, text.find('\n')));
    if (directive == "if 0" || directive.starts_with("if 0 ")) return lengthOfDisabledCode(text);
    for (const char* name : {"pragma region", "pragma endregion", "pragma mark", "warning", "error"}) {
      if (directive.starts_with(name)) return lengthOfLine(text);
    }
  }
  const bool isNumber = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  std::size_t end = 0;
  while (end < text.size() && (isWordCharacter(text[end]) || (isNumber && text[end] == '\''))) ++end;
  if (end == 0 || end > 3 || !text.substr(end - 1).starts_with("R\"")) return end;
  const std::size_t body = after(text, "(", end);
  return after(text, fmt::format("){}\"", text.substr(end + 1, body - end - 2)), body);
}

}  // namespace gridlens
