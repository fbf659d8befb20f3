#pragma once

// The instructions that only turn registers into a register, in plain scalar form.

#include "app/ptx/mnemonic.h"

namespace gridlens::ptx {

struct Calculation {
  Formula formula = nullptr;  // null if the name is not one of this family
  std::uint8_t sources = 0;
  Formula carry = nullptr;
};

// Each fills in `mode`, which already has the types, and throws Unsupported for a form that it does not know.
Calculation decodeInteger(Mnemonic& mnemonic, Mode& mode);
Calculation decodeBitwise(Mnemonic& mnemonic, Mode& mode);
Calculation decodeFloat(Mnemonic& mnemonic, Mode& mode);
Calculation decodeConversion(Mnemonic& mnemonic, Mode& mode);
Calculation decodeLibrary(Mnemonic& mnemonic, Mode& mode);
Calculation decodeComparison(Mnemonic& mnemonic, Mode& mode);

// What an atomic leaves in memory, and one step of a redux.
Word combine(const Mode& mode, Word old, Word operand, Word replacement);
Word addFloats(const Mode& mode, Word a, Word b);

// A Calculation from an expression in the mode `m` and the sources `a`, `b`, `c` and `d`.
#define GRIDLENS_FORMULA(sources, ...)                                                                            \
  Calculation {                                                                                                   \
    []([[maybe_unused]] const Mode& m, [[maybe_unused]] Word a, [[maybe_unused]] Word b, [[maybe_unused]] Word c, \
       [[maybe_unused]] Word d) -> Word { return (__VA_ARGS__); },                                                \
        sources                                                                                                   \
  }

inline std::int64_t asSigned(Word value) { return static_cast<std::int64_t>(value); }

inline bool isLess(const Type& type, Word a, Word b) {
  return ((a & type.mask) ^ type.sign) < ((b & type.mask) ^ type.sign);
}

// The lane that a shuffle reads, or nothing if that one is outside the lane's segment.
std::optional<int> shuffleSource(ShuffleOp op, int lane, Word operand, Word control);

}  // namespace gridlens::ptx
