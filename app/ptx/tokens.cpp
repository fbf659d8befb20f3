#include "app/ptx/tokens.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "app/base/text.h"

namespace gridlens::ptx {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
// The page's compiler leaves names in UTF-8.
bool startsName(char c) {
  return (c & 0x80) != 0 || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
}

std::size_t tokenLength(std::string_view text) {
  const char first = text[0];
  std::size_t end = 1;
  if (first == '"') {
    while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(text.size(), end < text.size() && text[end] == '"' ? end + 1 : end);
  }
  if (first != '.' && !startsName(first) && !isDigit(first)) return 1;
  const bool decimal = isDigit(first) && (text.size() < 2 || !startsName(text[1]) || (text[1] | 0x20) == 'e');
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool continues = (startsName(c) && c != '%') || isDigit(c) || (c == '.' && first != '.');
    const bool exponentSign = decimal && (c == '-' || c == '+') && (text[end - 1] | 0x20) == 'e';
    if (text.substr(end, 2) == "::") {
      ++end;
    } else if (!continues && !exponentSign) {
      break;
    }
  }
  return end;
}

bool readAll(std::string_view text, Word& number, int base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size();
}

std::optional<Term> numberIn(std::string_view text) {
  Term term{Term::integer};
  const char form = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : ' ';
  if (form == 'f' || form == 'd') {
    term.kind = form == 'f' ? Term::float32 : Term::float64;
    if (text.size() != (form == 'f' ? 10 : 18) || !readAll(text.substr(2), term.value, 16)) return std::nullopt;
    return term;
  }
  if (form != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    const std::optional<double> value = parseDecimal(text);
    if (!value) return std::nullopt;
    return Term{.kind = Term::float64, .value = std::bit_cast<Word>(*value)};
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  const bool prefixed = form == 'x' || form == 'b';
  const int base = prefixed ? (form == 'x' ? 16 : 2) : (text[0] == '0' ? 8 : 10);
  if (!readAll(text.substr(prefixed ? 2 : 0), term.value, base)) return std::nullopt;
  return term;
}

}  // namespace

Tokens::Tokens(std::string_view text) : rest_(text) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  advance();
}

void Tokens::skipBlanks() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos) throw errorAt(line_, "This comment never ends."_t);
      length += 2;
    } else if (rest_[0] != ' ' && (rest_[0] < '\t' || rest_[0] > '\r')) {
      return;
    }
    line_ += std::ranges::count(rest_.substr(0, length), '\n');
    rest_.remove_prefix(length);
  }
}

void Tokens::advance() {
  skipBlanks();
  token_ = rest_.substr(0, rest_.empty() ? 0 : tokenLength(rest_));
  if (!token_.empty()) tokenLine_ = line_;
  rest_.remove_prefix(token_.size());
}

bool Tokens::atName() const { return !token_.empty() && startsName(token_[0]); }
bool Tokens::atNumber() const { return !token_.empty() && (isDigit(token_[0]) || token_ == "-"); }

std::string_view Tokens::take() {
  if (token_.empty()) unexpected();
  const std::string_view taken = token_;
  advance();
  return taken;
}

bool Tokens::take(std::string_view wanted) {
  if (token_ != wanted) return false;
  advance();
  return true;
}

void Tokens::expect(std::string_view wanted) {
  if (token_.empty()) unexpected();
  if (!take(wanted)) fail("Expected \"{0}\" but found \"{1}\"."_t(wanted, excerpt(token_)));
}

std::string_view Tokens::name() {
  if (!atName()) unexpected();
  return take();
}

Term Tokens::number() {
  const bool minus = take("-");
  if (token_.empty() || !isDigit(token_[0])) unexpected();
  std::optional<Term> term = numberIn(token_);
  if (!term) fail("\"{0}\" is not a PTX number."_t(excerpt(token_)));
  advance();
  if (minus && term->kind == Term::integer) term->value = 0 - term->value;
  if (minus && term->kind != Term::integer) term->value ^= Word{1} << (term->kind == Term::float32 ? 31 : 63);
  return *term;
}

Word Tokens::integer(Word largest) {
  const std::uint32_t at = line();
  const Term term = number();
  if (term.kind != Term::integer || term.value > largest) {
    throw errorAt(at, "Expected a whole number from 0 to {0}."_t(largest));
  }
  return term.value;
}

void Tokens::skipPast(std::string_view last) {
  while (take() != last) {
  }
}

void Tokens::fail(const Phrase& why) const { throw errorAt(tokenLine_, why); }

void Tokens::unexpected() const {
  fail(token_.empty() ? "The PTX ends too early."_t : "\"{0}\" is not expected here."_t(excerpt(token_)));
}

Word bitsOf(const Term& number, const Type& type) {
  if (type.kind != Type::ieee || type.bits == 16) return number.value;
  if (number.kind == (type.bits == 32 ? Term::float32 : Term::float64)) return number.value;
  auto value = static_cast<double>(static_cast<std::int64_t>(number.value));
  if (number.kind == Term::float32) value = std::bit_cast<float>(static_cast<std::uint32_t>(number.value));
  if (number.kind == Term::float64) value = std::bit_cast<double>(number.value);
  return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : std::bit_cast<Word>(value);
}

}  // namespace gridlens::ptx
