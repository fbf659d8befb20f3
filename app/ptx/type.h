#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gridlens::ptx {

// Any value of a register. Only as many low bits count as the instruction's type has.
using Word = std::uint64_t;

constexpr Word lowBits(Word count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }
constexpr Word roundUp(Word amount, Word unit) { return (amount + unit - 1) / unit * unit; }

struct Type {
  enum Kind : std::uint8_t { untyped, natural, integer, ieee, brain, predicate };

  constexpr Type(Kind itsKind = untyped, int itsBits = 64, bool isPair = false)
      : mask(lowBits(itsBits)),
        sign(itsKind == integer ? Word{1} << (itsBits - 1) : 0),
        kind(itsKind),
        bits(itsBits),
        pair(isPair) {}

  bool isFloat() const { return kind == ieee || kind == brain; }
  bool isSigned() const { return kind == integer; }
  int width() const { return pair ? 2 * bits : bits; }
  std::uint32_t bytes() const { return width() / 8; }
  // To 64 bits, with the sign if the type has one.
  Word extend(Word value) const { return ((value & mask) ^ sign) - sign; }

  Word mask;
  Word sign;
  Kind kind;
  std::uint8_t bits;  // of each half of a pair
  bool pair;
};

// From "u32", "f16x2" and the like.
std::optional<Type> typeNamed(std::string_view name);

enum class Space : std::uint8_t { generic, global, constant, shared, local, parameter };

}  // namespace gridlens::ptx
