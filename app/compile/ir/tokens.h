#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gridlens::ir {

// The words of one statement of LLVM IR. A name keeps its %, @, ! or #, and a string its quotes.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : whole_(text), rest_(text) { take(); }

  // Empty at the end.
  std::string_view peek() const { return next_; }
  std::string_view peekSecond() const;
  std::string_view take();
  bool take(std::string_view token);
  void expect(std::string_view token);
  std::uint64_t number();
  std::uint64_t alignment();
  // Past what stands in brackets, if one opens here.
  void skipBrackets();
  // Throws Error.
  [[noreturn]] void fail() const;

 private:
  std::string_view whole_;
  std::string_view rest_;
  std::string_view next_;
};

[[noreturn]] void refuseIr(std::string_view part);

// Those who walk a module look its parts up with at(), which tells them when one is missing.
template <class Walk>
std::string refusingMissingParts(Walk walk) {
  try {
    return walk();
  } catch (const std::out_of_range& failure) {
    refuseIr(failure.what());
  }
}

bool isNumber(std::string_view token);
// The bytes of "a\0Ab" or c"a\00". What has no quotes stays as it is.
std::string unquoted(std::string_view token);

}  // namespace gridlens::ir
