#include "app/compile/ir/tokens.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <utility>

#include "app/base/error.h"
#include "app/base/text.h"

namespace gridlens::ir {
namespace {

bool continuesWord(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("_.$-+").find(letter) != std::string_view::npos;
}

std::size_t lengthOfToken(std::string_view text) {
  const bool hasSigil = std::string_view("%@!#").find(text[0]) != std::string_view::npos;
  const std::size_t quote = text[0] == '"' ? 0 : 1;
  if (quote == 0 || ((hasSigil || text[0] == 'c') && text.substr(1).starts_with('"')))
    return std::min(text.find('"', quote + 1), text.size() - 1) + 1;
  if (!hasSigil && !continuesWord(text[0])) return 1;
  return std::find_if_not(text.begin() + 1, text.end(), continuesWord) - text.begin();
}

}  // namespace

std::string_view Tokens::peekSecond() const {
  Tokens ahead = *this;
  ahead.take();
  return ahead.peek();
}

std::string_view Tokens::take() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n\t"), rest_.size()));
  if (rest_.starts_with(';')) rest_ = {};
  const std::string_view token = rest_.substr(0, rest_.empty() ? 0 : lengthOfToken(rest_));
  rest_.remove_prefix(token.size());
  return std::exchange(next_, token);
}

bool Tokens::take(std::string_view token) {
  if (next_ != token) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!take(token)) fail();
}

std::uint64_t Tokens::number() {
  if (!isNumber(next_)) fail();
  const std::string_view digits = take();
  const bool isNegative = digits.starts_with('-');
  std::uint64_t value = 0;
  std::from_chars(digits.data() + (isNegative ? 1 : 0), digits.data() + digits.size(), value);
  return isNegative ? 0 - value : value;
}

std::uint64_t Tokens::alignment() {
  const std::uint64_t bytes = number();
  if (!std::has_single_bit(bytes) || bytes > std::uint64_t{1} << 32) fail();
  return bytes;
}

void Tokens::skipBrackets() {
  if (!take("(")) return;
  for (int depth = 1; depth > 0;) {
    if (next_.empty()) fail();
    const std::string_view token = take();
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
  }
}

void Tokens::fail() const { refuseIr(whole_); }

void refuseIr(std::string_view part) {
  throw Error("gridlens cannot read what clang has made: {0}"_t(excerpt(trim(part), 200)));
}

bool isNumber(std::string_view token) {
  if (token.starts_with('-')) token.remove_prefix(1);
  return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) != 0;
}

std::string unquoted(std::string_view token) {
  const std::size_t quote = token.find('"');
  if (quote == std::string_view::npos) return std::string(token);
  std::string bytes;
  for (token = token.substr(quote + 1, token.size() - quote - 2); !token.empty();) {
    unsigned char byte = token[0];
    const bool isHex = byte == '\\' && token.size() >= 3 && token[1] != '\\';
    if (isHex) std::from_chars(token.data() + 1, token.data() + 3, byte, 16);
    bytes += static_cast<char>(byte);
    token.remove_prefix(isHex ? 3 : token.starts_with("\\\\") ? 2 : 1);
  }
  return bytes;
}

}  // namespace gridlens::ir
