#include "app/view/text_layout.h"

#include <cmath>

#include "app/base/text.h"

namespace gridlens {

bool mayBreakBetween(char32_t before, char32_t after) {
  constexpr std::u32string_view kClosing = U"，。、；：？！）》”,.;:)";
  constexpr std::u32string_view kOpening = U"（《“(";
  if (kClosing.find(after) != std::u32string_view::npos || kOpening.find(before) != std::u32string_view::npos) {
    return false;
  }
  return before == U' ' || before >= 0x2E80 || after >= 0x2E80;
}

bool splitsFormula(std::string_view text, std::size_t at) {
  constexpr std::size_t kNearBytes = 32;
  const std::size_t start = at - std::min(at, kNearBytes);
  const std::string_view before = trim(text.substr(start, at - start));
  const std::string_view after = trim(text.substr(at, kNearBytes));
  for (const std::string sign :
       {"=", "×", "+", "−", "-", "*", "/", "%", "<", ">", "≥", "≤", "<=", ">=", "==", "!=", "&&", "||", "…"}) {
    if (before.ends_with(" " + sign) || after.starts_with(sign + " ")) return true;
  }
  const auto count = [&](char bracket) { return std::ranges::count(before, bracket); };
  const bool inBrackets = count('(') + count('[') > count(')') + count(']') ||
                          before.find_last_of("([") + 1 > before.find_last_of(")]") + 1;
  return inBrackets && after.find_first_of(")]") != std::string_view::npos;
}

namespace {

// The length of the first line. It holds at least one character, even where that is too wide.
std::size_t firstLine(Canvas& canvas, std::string_view text, const TextStyle& style, double width) {
  if (canvas.widthOf(text, style) <= width) return text.size();
  std::size_t lastBreak = 0;
  std::size_t goodBreak = 0;
  char32_t before = 0;
  double used = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const char32_t character = nextCharacter(text, at);
    if (start > 0 && character != U' ' && mayBreakBetween(before, character)) {
      lastBreak = start;
      if (!splitsFormula(text, start)) goodBreak = start;
    }
    used += canvas.widthOf(text.substr(start, at - start), style);
    if (used > width && character != U' ' && start > 0)
      return goodBreak > 0 ? goodBreak : lastBreak > 0 ? lastBreak : start;
    before = character;
  }
  return text.size();
}

}  // namespace

std::vector<std::string> wrapped(Canvas& canvas, std::string_view text, const TextStyle& style, double width) {
  std::vector<std::string> lines;
  if (text.empty()) return lines;
  for (std::string_view rest : split(text, '\n')) {
    do {
      const std::size_t length = firstLine(canvas, rest, style, width);
      lines.emplace_back(trim(rest.substr(0, length)));
      rest.remove_prefix(length);
    } while (!rest.empty());
  }
  return lines;
}

std::string elided(Canvas& canvas, std::string_view text, const TextStyle& style, double width) {
  if (canvas.widthOf(text, style) <= width) return std::string(text);
  std::size_t kept = 0;
  double used = canvas.widthOf("…", style);
  for (std::size_t at = 0; at < text.size(); kept = at) {
    nextCharacter(text, at);
    used += canvas.widthOf(text.substr(kept, at - kept), style);
    if (used > width) break;
  }
  return std::string(trim(text.substr(0, kept))) + "…";
}

TextStyle shrunkToFit(Canvas& canvas, std::string_view text, TextStyle style, double width) {
  for (const double least = style.size / 2; style.size > least && canvas.widthOf(text, style) > width;) {
    style.size *= 0.96;
  }
  return style;
}

double paragraphHeight(Canvas& canvas, std::string_view text, const TextStyle& style, double width) {
  return static_cast<double>(wrapped(canvas, text, style, width).size()) * style.size * kLineHeight;
}

void drawParagraph(Canvas& canvas, Rect& area, std::string_view text, const TextStyle& style) {
  const double x = area.x + area.w * static_cast<int>(style.align) / 2;
  for (const std::string& line : wrapped(canvas, text, style, area.w)) {
    canvas.text({x, area.y + style.size * kLineHeight / 2}, line, style);
    area.cutTop(style.size * kLineHeight);
  }
}

}  // namespace gridlens
