#include "app/compile/pasted.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/base/text.h"
#include "app/compile/lexing.h"

namespace gridlens {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

struct LookAlike {
  std::u32string_view characters;
  Phrase name;
  std::string_view meant;  // empty for one that cannot be seen
};

std::optional<LookAlike> lookAlikeOf(char32_t character) {
  constexpr std::string_view kAscii =
      R"(!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~)";
  if (character >= 0xFF01 && character <= 0xFF5E) {
    const Phrase name = character == 0xFF1B   ? "a full-width semicolon"_t
                        : character == 0xFF0C ? "a full-width comma"_t
                                              : "a full-width character"_t;
    return LookAlike{{}, name, kAscii.substr(character - 0xFF01, 1)};
  }
  static const std::vector<LookAlike> all{
      {U"\u00A0\u2007\u202F", "a no-break space"_t, " "},
      {U"\u3000", "a full-width space"_t, " "},
      {U"\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200A\u205F\u2028\u2029", "a typographic space"_t, " "},
      {U"\u200B\u2060\uFEFF", "a zero-width space"_t, ""},
      {U"\u00AD\u200C\u200D\u200E\u200F\u202A\u202B\u202C\u202D\u202E", "an invisible character"_t, ""},
      {U"\u201C\u201D\u201E\u2033", "a curly quote"_t, "\""},
      {U"\u2018\u2019\u201A\u2032", "a curly quote"_t, "'"},
      {U"\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "a typographic dash"_t, "-"},
      {U"\u3001", "a full-width comma"_t, ","},
      {U"\u3002", "a full-width character"_t, "."},
      {U"\u3010", "a full-width character"_t, "["},
      {U"\u3011", "a full-width character"_t, "]"},
      {U"\u3008\u300A", "a full-width character"_t, "<"},
      {U"\u3009\u300B", "a full-width character"_t, ">"},
      {U"\u037E", "a Greek question mark"_t, ";"},
      {U"\u00AB\u226A", "a typographic sign"_t, "<<"},
      {U"\u00BB\u226B", "a typographic sign"_t, ">>"},
      {U"\u22D8", "a typographic sign"_t, "<<<"},
      {U"\u22D9", "a typographic sign"_t, ">>>"},
      {U"\u00D7\u2217", "a typographic sign"_t, "*"},
      {U"\u2264", "a typographic sign"_t, "<="},
      {U"\u2265", "a typographic sign"_t, ">="},
      {U"\u2260", "a typographic sign"_t, "!="},
      {U"\u2192", "a typographic sign"_t, "->"},
      {U"\u02C6", "a typographic sign"_t, "^"},
      {U"\u02DC\u223C", "a typographic sign"_t, "~"},
      {U"\u2026", "a typographic sign"_t, "..."}};
  const auto holds = [&](const LookAlike& kind) { return kind.characters.find(character) != kNowhere; };
  const auto found = std::ranges::find_if(all, holds);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

Phrase adviceOn(char32_t character, const LookAlike& kind) {
  const std::string code = fmt::format("U+{:04X}", static_cast<std::uint32_t>(character));
  if (kind.meant.empty()) return "This line has {0} ({1}). Delete it, or type the line again."_t(kind.name, code);
  if (kind.meant == " ") return "This line has {0} ({1}). Type an ordinary space in its place."_t(kind.name, code);
  return "This line has {0} ({1}). Type {2} in its place."_t(kind.name, code, kind.meant);
}

// Empty if the text has none.
std::string_view notebookLine(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.starts_with("%%") ? text.substr(0, text.find('\n')) : std::string_view();
}

}  // namespace

std::string withoutNotebookLine(std::string text) {
  const std::string_view line = notebookLine(text);
  if (!line.empty()) text.erase(line.data() - text.data(), line.size());
  return text;
}

std::optional<StrayCharacter> findStrayCharacter(std::string_view text) {
  if (const std::string_view line = notebookLine(text); !line.empty()) {
    return StrayCharacter{lineNumberAt(text, line.data() - text.data()),
                          "{0} is a notebook's command, and no part of the code. Delete this line."_t(
                              excerpt(line.substr(0, line.find(' '))))};
  }
  for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size();) {
    if (const std::size_t passed = lengthToPass(text.substr(at))) {
      at += passed;
      continue;
    }
    const char32_t character = nextCharacter(text, at);
    const std::optional<LookAlike> kind = character < 0x80 ? std::nullopt : lookAlikeOf(character);
    if (kind) return StrayCharacter{lineNumberAt(text, at), adviceOn(character, *kind)};
  }
  return std::nullopt;
}

}  // namespace gridlens
