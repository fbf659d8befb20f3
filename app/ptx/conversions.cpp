#include <algorithm>

#include "app/ptx/arithmetic.h"
#include "app/ptx/float_formats.h"
#include "app/ptx/rounding.h"

namespace gridlens::ptx {
namespace {

struct NarrowFormat {
  explicit NarrowFormat(const Type& type)
      : fractionBits(type.kind == Type::brain ? 7 : 10),
        leastExponent(type.kind == Type::brain ? -126 : -14),
        infinity(0x7FFF >> fractionBits << fractionBits) {}

  int fractionBits;
  int leastExponent;
  int infinity;
};

Word saturateInteger(const Mode& mode, Word value) {
  const Word largest = mode.type.isSigned() ? mode.type.sign - 1 : mode.type.mask;
  if (mode.from.isSigned() && asSigned(value) < 0) return std::max(asSigned(value), asSigned(0 - mode.type.sign));
  return std::min(value, largest);
}

template <class Real>
Real realOf(const Mode& mode, Word value) {
  value = mode.from.extend(value);
  const int sign = mode.from.isSigned() && asSigned(value) < 0 ? -1 : 1;
  const Word size = sign < 0 ? 0 - value : value;
  const auto nearest = static_cast<Real>(size);
  const int error = nearest >= static_cast<Real>(0x1p64) ? -1 : compare(size, static_cast<Word>(nearest));
  return redirected(sign * nearest, sign * error, mode.rounding);
}

Word integerToFloat(const Mode& mode, Word value) {
  if (mode.type.bits == 32) return writeSingle(mode, realOf<float>(mode, value));
  const auto real = realOf<double>(mode, value);
  return mode.type.bits == 64 ? writeDouble(mode, real) : writeNarrow(mode, real);
}

Word floatToInteger(const Mode& mode, Word bits) {
  const Type& type = mode.type;
  const double value = roundToInteger(readFloat(mode.from, bits, mode.flush), mode.rounding);
  if (std::isnan(value)) return mode.from.bits == 64 || type.bits == 64 ? type.extend(type.mask / 2 + 1) : 0;
  const Word largest = type.isSigned() ? type.sign - 1 : type.mask;
  if (value >= static_cast<double>(largest)) return largest;
  if (value <= -static_cast<double>(type.sign)) return 0 - type.sign;
  return type.isSigned() ? static_cast<Word>(static_cast<std::int64_t>(value)) : static_cast<Word>(value);
}

// Here .ftz applies only to f32.
Word floatToFloat(Mode mode, Word bits) {
  double value = readFloat(mode.from, bits, mode.flush && mode.from.bits == 32);
  if (mode.toInteger) value = roundToInteger(value, mode.rounding);
  if (const auto nearest = static_cast<float>(value); mode.type.bits == 32) {
    return writeSingle(mode, redirected(nearest, compare<double>(value, nearest), mode.rounding));
  }
  mode.flush = false;
  return mode.type.bits == 64 ? writeDouble(mode, value) : writeNarrow(mode, value);
}

// The bits of Outcomes.
enum Order : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

Order orderOf(double a, double b) { return a < b ? less : a == b ? equal : a > b ? greater : unordered; }

Word compareIntegers(const Mode& mode, Word a, Word b) {
  return mode.trueFor >> (isLess(mode.type, b, a) + !isLess(mode.type, a, b)) & 1;
}

Word compareFloats(const Mode& mode, Word a, Word b) {
  return (mode.trueFor & orderOf(readFloat(mode.from, a, mode.flush), readFloat(mode.from, b, mode.flush))) != 0;
}

Word testFloat(const Mode& mode, Word bits) {
  const int kind =
      mode.type.bits == 32 ? std::fpclassify(readSingle(bits, false)) : std::fpclassify(std::bit_cast<double>(bits));
  const std::array answers{kind != FP_INFINITE && kind != FP_NAN, kind == FP_INFINITE, kind != FP_NAN, kind == FP_NAN,
                           kind == FP_NORMAL || kind == FP_ZERO,  kind == FP_SUBNORMAL};
  return answers[static_cast<std::size_t>(mode.floatTest)];
}

}  // namespace

double roundToInteger(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    case Rounding::nearest: break;
  }
  return std::nearbyint(value);
}

double readNarrow(const Type& type, Word bits, bool flush) {
  const NarrowFormat format(type);
  const int magnitude = static_cast<int>(bits & 0x7FFF);
  const int exponent = magnitude >> format.fractionBits;
  const int one = 1 << format.fractionBits;
  double value = magnitude == format.infinity ? INFINITY : NAN;
  if (magnitude < format.infinity) {
    const int significand = exponent > 0 ? one + magnitude % one : flush ? 0 : magnitude;
    value = std::ldexp(significand, std::max(exponent - 1, 0) + format.leastExponent - format.fractionBits);
  }
  return bits & 0x8000 ? -value : value;
}

Word writeNarrow(const Mode& mode, double value) {
  const NarrowFormat format(mode.type);
  value = limited(mode, value);
  if (std::isnan(value)) return 0x7FFF;
  const Word sign = std::signbit(value) ? 0x8000 : 0;
  if (value == 0 || std::isinf(value)) return sign | (value == 0 ? 0 : format.infinity);
  const int exponent = std::max(std::ilogb(value), format.leastExponent);
  const double significand = std::abs(roundToInteger(std::ldexp(value, format.fractionBits - exponent), mode.rounding));
  // A significand that was rounded up to the next power of two carries into the exponent.
  const int magnitude = ((exponent - format.leastExponent) << format.fractionBits) + static_cast<int>(significand);
  if (mode.flush && magnitude < 1 << format.fractionBits) return sign;
  const bool overflows = mode.rounding == Rounding::nearest || mode.rounding == (sign ? Rounding::down : Rounding::up);
  return sign | std::min(magnitude, format.infinity - (overflows ? 0 : 1));
}

Calculation decodeConversion(Mnemonic& mnemonic, Mode& mode) {
  if (mnemonic.name() != "cvt") return {};
  require(mnemonic.types().size() == 2 && !mode.from.pair && mode.type.bits >= 8 && mode.from.bits >= 8);
  const auto integral = mnemonic.takeOneOf({"rni", "rzi", "rmi", "rpi"});
  mode.toInteger = integral.has_value();
  mode.rounding =
      static_cast<Rounding>(integral ? *integral : mnemonic.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
  mode.flush = mnemonic.take("ftz");
  mode.saturate = mnemonic.take("sat");
  mode.relu = mnemonic.take("relu");
  if (mode.type.pair) return GRIDLENS_FORMULA(2, floatToFloat(m, a) << 16 | floatToFloat(m, b));
  if (mode.from.isFloat()) {
    return mode.type.isFloat() ? GRIDLENS_FORMULA(1, floatToFloat(m, a)) : GRIDLENS_FORMULA(1, floatToInteger(m, a));
  }
  if (mode.type.isFloat()) return GRIDLENS_FORMULA(1, integerToFloat(m, a));
  if (mode.saturate) return GRIDLENS_FORMULA(1, saturateInteger(m, m.from.extend(a)));
  return GRIDLENS_FORMULA(1, m.type.extend(m.from.extend(a)));
}

Calculation decodeComparison(Mnemonic& mnemonic, Mode& mode) {
  if (mnemonic.name() == "testp") {
    mnemonic.type({"f32", "f64"});
    mode.floatTest = static_cast<FloatTest>(
        mnemonic.needOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}));
    return GRIDLENS_FORMULA(1, testFloat(m, a));
  }
  if (mnemonic.name() == "slct") {
    require(mnemonic.types().size() == 2 && mode.from.bits == 32);
    mode.flush = mnemonic.take("ftz");
    return GRIDLENS_FORMULA(3, (m.from.isFloat() ? readSingle(c, m.flush) >= 0 : !(c & m.from.sign)) ? a : b);
  }
  if (mnemonic.name() != "setp") return {};
  require(!mnemonic.type().pair);
  if (mode.type.isFloat()) {
    mode.flush = mnemonic.take("ftz");
    mode.trueFor = 1 + mnemonic.needOneOf({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu",
                                           "neu", "geu"});
    return GRIDLENS_FORMULA(2, compareFloats(m, a, b));
  }
  const auto plain = mnemonic.takeOneOf({"lt", "eq", "le", "gt", "ne", "ge"});
  mode.trueFor = 1 + (plain ? *plain : mnemonic.needOneOf({"lo", "eq", "ls", "hi", "ne", "hs"}));
  return GRIDLENS_FORMULA(2, compareIntegers(m, a, b));
}

}  // namespace gridlens::ptx
