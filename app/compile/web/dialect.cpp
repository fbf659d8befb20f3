#include "app/compile/web/dialect.h"

#include <algorithm>
#include <cctype>

#include <span>
#include "app/base/text.h"
#include "app/compile/lexing.h"

namespace gridlens {
namespace {

std::vector<std::string_view> tokensOf(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (; !text.empty(); text.remove_prefix(tokens.back().size()))
    tokens.push_back(text.substr(0, std::max<std::size_t>(lengthToPass(text), 1)));
  return tokens;
}

bool isSpace(std::string_view token) { return trim(token).empty(); }

// "long", "unsigned" and "const" may stand in any order.
bool isOnlyLong(std::span<const std::string_view> tokens, std::size_t at) {
  const auto joins = [](std::string_view token) {
    return isSpace(token) || token == "signed" || token == "unsigned" || token == "int" || token == "const" ||
           token == "volatile";
  };
  const auto before = std::find_if_not(tokens.rend() - static_cast<std::ptrdiff_t>(at), tokens.rend(), joins);
  const auto after = std::find_if_not(tokens.begin() + static_cast<std::ptrdiff_t>(at) + 1, tokens.end(), joins);
  const auto lengthens = [](std::string_view token) { return token == "long" || token == "double"; };
  return (before == tokens.rend() || !lengthens(*before)) && (after == tokens.end() || !lengthens(*after));
}

// 1L or 0xFFUL, but neither 1LL nor the 0L of 1.0L.
bool isLongLiteral(std::string_view token, std::string_view before) {
  const std::string digits = lowercase(token);
  const bool isReal = before == "." || (!digits.starts_with("0x") && (digits.find('e') != std::string::npos));
  return std::isdigit(static_cast<unsigned char>(token[0])) != 0 && !isReal && std::ranges::count(digits, 'l') == 1 &&
         (digits.ends_with('l') || digits.ends_with("lu"));
}

std::string widened(std::string_view source) {
  static const std::map<std::string_view, std::string_view> kNames{{"LONG_MAX", "LLONG_MAX"},
                                                                   {"LONG_MIN", "LLONG_MIN"},
                                                                   {"ULONG_MAX", "ULLONG_MAX"},
                                                                   {"atol", "atoll"},
                                                                   {"strtol", "strtoll"},
                                                                   {"strtoul", "strtoull"},
                                                                   {"stol", "stoll"},
                                                                   {"stoul", "stoull"},
                                                                   {"labs", "llabs"},
                                                                   {"lround", "llround"},
                                                                   {"lroundf", "llroundf"},
                                                                   {"lrint", "llrint"},
                                                                   {"lrintf", "llrintf"},
                                                                   {"ldiv", "lldiv"},
                                                                   {"ldiv_t", "lldiv_t"},
                                                                   {"__builtin_clzl", "__builtin_clzll"},
                                                                   {"__builtin_ctzl", "__builtin_ctzll"},
                                                                   {"__builtin_ffsl", "__builtin_ffsll"},
                                                                   {"__builtin_popcountl", "__builtin_popcountll"}};
  const std::vector<std::string_view> tokens = tokensOf(source);
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    std::string token(kNames.contains(tokens[i]) ? kNames.at(tokens[i]) : tokens[i]);
    if (token == "long" && isOnlyLong(tokens, i)) token += " long";
    if (const std::size_t suffix = token.find_last_of("lL"); isLongLiteral(token, i > 0 ? tokens[i - 1] : ""))
      token.insert(suffix, 1, token[suffix]);
    text += token;
  }
  return text;
}

}  // namespace

std::string withJoinedChevrons(std::string_view source) {
  std::string text(source);
  bool isInLaunch = false;
  for (std::size_t at = 0; at < text.size();
       at += std::max<std::size_t>(lengthToPass(std::string_view(text).substr(at)), 1)) {
    const std::string_view whole = isInLaunch ? ">>>" : "<<<";
    const std::string start = text.substr(at, 4);
    const std::size_t space = start.find(' ');
    // "operator<< <T>" names a template.
    if (replaceAll(start, " ", "").substr(0, 3) != whole || space == 0 ||
        trim(std::string_view(text).substr(0, at)).ends_with("operator"))
      continue;
    if (space < 3) text.replace(at, 4, std::string(whole) + " ");
    isInLaunch = !isInLaunch;
  }
  return text;
}

std::vector<SourceFile> withWideLongs(std::vector<SourceFile> sources) {
  for (SourceFile& source : sources) source.text = widened(source.text);
  return sources;
}

}  // namespace gridlens
