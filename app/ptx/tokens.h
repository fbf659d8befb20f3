#pragma once

#include "app/ptx/syntax.h"

namespace gridlens::ptx {

// Reads PTX a token at a time: a word, a .directive, a number, a "string" or one mark. Every failure is a BadInput.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  // Empty at the end.
  std::string_view peek() const { return token_; }
  std::uint32_t line() const { return tokenLine_; }
  bool atName() const;
  bool atNumber() const;
  bool atDirective() const { return token_.starts_with('.'); }

  std::string_view take();
  bool take(std::string_view wanted);
  void expect(std::string_view wanted);
  std::string_view name();
  // With its minus sign, if it has one.
  Term number();
  Word integer(Word largest = ~Word{0});
  void skipPast(std::string_view last);

  [[noreturn]] void fail(const Phrase& why) const;
  [[noreturn]] void unexpected() const;

 private:
  void skipBlanks();
  void advance();

  std::string_view rest_;
  std::string_view token_;
  std::uint32_t line_ = 1;
  std::uint32_t tokenLine_ = 1;
};

// The bits of a number as a value of this type.
Word bitsOf(const Term& number, const Type& type);

}  // namespace gridlens::ptx
