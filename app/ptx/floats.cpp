// Approximate instructions get the host's better result.

#include "app/ptx/arithmetic.h"
#include "app/ptx/float_formats.h"
#include "app/ptx/rounding.h"

namespace gridlens::ptx {
namespace {

template <auto formula>
Word inSingle(const Mode& mode, Word a, Word b, Word c, Word /*d*/) {
  return writeSingle(mode,
                     formula(mode, readSingle(a, mode.flush), readSingle(b, mode.flush), readSingle(c, mode.flush)));
}

template <auto formula>
Word inDouble(const Mode& mode, Word a, Word b, Word c, Word /*d*/) {
  const auto read = [&](Word bits) {
    return std::bit_cast<double>(mode.flush && (bits >> 52 & 0x7FF) == 0 ? bits & ~lowBits(63) : bits);
  };
  return writeDouble(mode, formula(mode, read(a), read(b), read(c)));
}

template <auto formula>
Word inNarrow(const Mode& mode, Word a, Word b, Word c, Word /*d*/) {
  Word result = 0;
  for (int shift = 0; shift < mode.type.width(); shift += 16) {
    const auto read = [&](Word bits) { return readNarrow(mode.type, bits >> shift, mode.flush); };
    result |= writeNarrow(mode, formula(mode, read(a), read(b), read(c))) << shift;
  }
  return result;
}

template <auto formula>
Calculation inFormat(const Type& type, std::uint8_t sources) {
  if (type.bits == 32) return {inSingle<formula>, sources};
  return {type.bits == 64 ? inDouble<formula> : inNarrow<formula>, sources};
}

// A Calculation in the format of `mode`, from an expression in the mode `m` and the numbers `a`, `b` and `c`.
#define GRIDLENS_REAL_FORMULA(sources, ...)                                    \
  inFormat<[]([[maybe_unused]] const Mode& m, auto a, [[maybe_unused]] auto b, \
              [[maybe_unused]] auto c) -> decltype(a) { return (__VA_ARGS__); }>(mode.type, sources)

// Unlike std::fmin, this puts -0 below +0.
template <class Real>
Real extreme(const Mode& mode, Real a, Real b, bool largest) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) == mode.keepsNan ? a : b;
  return (a == b ? std::signbit(a) : a < b) == largest ? b : a;
}

// div.approx multiplies by a reciprocal, which is 0 for the largest divisors.
template <class Real>
Real approximateQuotient(Real a, Real b) {
  return std::abs(b) > static_cast<Real>(0x1p126) ? a * std::copysign(Real{0}, b) : a / b;
}

// For f16 and bf16, whose product a double holds exactly. An inexact sum is made odd, so that it cannot become a tie
// and round the wrong way when it is narrowed.
double narrowFma(const Mode& /*mode*/, double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double lost = std::abs(product) > std::abs(c) ? c - (sum - product) : product - (sum - c);
  const bool stays = !std::isfinite(sum) || lost == 0 || (std::bit_cast<Word>(sum) & 1) != 0;
  return stays ? sum : std::nextafter(sum, lost * HUGE_VAL);
}

template <class Real>
Real roundedSum(Real a, Real b, Rounding rounding) {
  return rounding == Rounding::nearest ? a + b : roundedFma<Real>(a, 1, b, rounding);
}

constexpr auto kSum = [](const Mode& mode, auto a, auto b, auto /*c*/) { return roundedSum(a, b, mode.rounding); };

}  // namespace

Word addFloats(const Mode& mode, Word a, Word b) {
  if (mode.type.bits == 32) return inSingle<kSum>(mode, a, b, 0, 0);
  return mode.type.bits == 64 ? inDouble<kSum>(mode, a, b, 0, 0) : inNarrow<kSum>(mode, a, b, 0, 0);
}

Calculation decodeFloat(Mnemonic& mnemonic, Mode& mode) {
  const std::string_view name = mnemonic.name();
  if (mnemonic.types().size() != 1 || !mode.type.isFloat()) return {};
  if (name == "copysign") return GRIDLENS_FORMULA(2, (b & m.type.mask >> 1) | (a & ~(m.type.mask >> 1)));
  mode.flush = mnemonic.take("ftz");
  if (name == "abs") return GRIDLENS_REAL_FORMULA(1, std::abs(a));
  if (name == "neg") return GRIDLENS_REAL_FORMULA(1, -a);
  if (mnemonic.is({"min", "max"})) {
    mode.keepsNan = mnemonic.take("NaN");
    if (name == "max") return GRIDLENS_REAL_FORMULA(2, extreme(m, a, b, true));
    return GRIDLENS_REAL_FORMULA(2, extreme(m, a, b, false));
  }
  mode.rounding = static_cast<Rounding>(mnemonic.takeOneOf({"rn", "rz", "rm", "rp"}).value_or(0));
  mode.saturate = mnemonic.take("sat");
  mode.relu = mnemonic.take("relu");
  if (name == "add") return inFormat<kSum>(mode.type, 2);
  if (name == "sub") return GRIDLENS_REAL_FORMULA(2, roundedSum(a, -b, m.rounding));
  if (name == "mul") return GRIDLENS_REAL_FORMULA(2, roundedProduct(a, b, m.rounding));
  if (name == "fma" && mode.type.bits == 16) return {inNarrow<narrowFma>, 3};
  if (name == "fma" || name == "mad") return GRIDLENS_REAL_FORMULA(3, roundedFma(a, b, c, m.rounding));
  const bool approximate = mnemonic.take("approx");
  if (name == "div" && approximate) return GRIDLENS_REAL_FORMULA(2, approximateQuotient(a, b));
  if (name == "div") {
    mnemonic.take("full");
    return GRIDLENS_REAL_FORMULA(2, roundedQuotient(a, b, m.rounding));
  }
  if (name == "rcp") return GRIDLENS_REAL_FORMULA(1, roundedQuotient<decltype(a)>(1, a, m.rounding));
  if (name == "sqrt") return GRIDLENS_REAL_FORMULA(1, roundedRoot(a, m.rounding));
  if (name == "rsqrt") return GRIDLENS_REAL_FORMULA(1, static_cast<decltype(a)>(1 / std::sqrt(static_cast<double>(a))));
  if (name == "sin") return GRIDLENS_REAL_FORMULA(1, std::sin(a));
  if (name == "cos") return GRIDLENS_REAL_FORMULA(1, std::cos(a));
  if (name == "lg2") return GRIDLENS_REAL_FORMULA(1, std::log2(a));
  if (name == "ex2") return GRIDLENS_REAL_FORMULA(1, std::exp2(a));
  if (name == "tanh") return GRIDLENS_REAL_FORMULA(1, std::tanh(a));
  return {};
}

}  // namespace gridlens::ptx
