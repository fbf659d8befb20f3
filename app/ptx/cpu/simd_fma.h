// a * b + c with one rounding, also on processors that have no such instruction, as in wasm. This header is included
// once for each target.

#if defined(GRIDLENS_SIMD_FMA) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDLENS_SIMD_FMA
#undef GRIDLENS_SIMD_FMA
#else
#define GRIDLENS_SIMD_FMA
#endif

#include <cmath>

#include "app/ptx/cpu/simd_rows.h"

HWY_BEFORE_NAMESPACE();
namespace gridlens::ptx::HWY_NAMESPACE {

using Doubles = hn::Vec<Tag<double>>;

// What rounding has taken from a + b.
HWY_INLINE Doubles lostInSum(Doubles a, Doubles b) {
  const Doubles sum = hn::Add(a, b);
  const Doubles ofB = hn::Sub(sum, a);
  return hn::Add(hn::Sub(a, hn::Sub(sum, ofB)), hn::Sub(b, ofB));
}

// An inexact sum is made odd, so that a second rounding cannot meet a false tie.
HWY_INLINE Doubles oddSum(Doubles a, Doubles b) {
  const Tag<std::uint64_t> words;
  const Doubles lost = lostInSum(a, b);
  const auto bits = hn::BitCast(words, hn::Add(a, b));
  const auto towardZero = hn::Sub(bits, hn::ShiftRight<63>(hn::Xor(bits, hn::BitCast(words, lost))));
  return hn::IfThenElse(hn::Gt(hn::Abs(lost), hn::Zero(Tag<double>())),
                        hn::BitCast(Tag<double>(), hn::Or(towardZero, hn::Set(words, 1))), hn::Add(a, b));
}

// A double holds the product of two floats exactly.
template <class V>
HWY_INLINE V fusedFloats(V a, V b, V c) {
  const Tag<double> wide;
  const hn::Half<Tag<float>> half;
  const Doubles low =
      oddSum(hn::Mul(hn::PromoteLowerTo(wide, a), hn::PromoteLowerTo(wide, b)), hn::PromoteLowerTo(wide, c));
  const Doubles high =
      oddSum(hn::Mul(hn::PromoteUpperTo(wide, a), hn::PromoteUpperTo(wide, b)), hn::PromoteUpperTo(wide, c));
  return hn::Combine(Tag<float>(), hn::DemoteTo(half, high), hn::DemoteTo(half, low));
}

// The product is split into two doubles, which is exact unless something overflows or underflows.
HWY_INLINE Doubles fusedDoubles(Doubles a, Doubles b, Doubles c) {
  const Tag<double> d;
  const auto isTame = [&](Doubles x) HWY_ATTR {
    return hn::Or(hn::Eq(x, hn::Zero(d)),
                  hn::And(hn::Gt(hn::Abs(x), hn::Set(d, 0x1p-400)), hn::Lt(hn::Abs(x), hn::Set(d, 0x1p400))));
  };
  if (!hn::AllTrue(d, hn::And(isTame(a), hn::And(isTame(b), isTame(c))))) {
    for (std::size_t i = 0; i < hn::Lanes(d); ++i)
      c = hn::InsertLane(c, i, std::fma(hn::ExtractLane(a, i), hn::ExtractLane(b, i), hn::ExtractLane(c, i)));
    return c;
  }
  const auto upperHalf = [&](Doubles x) HWY_ATTR {
    const Doubles scaled = hn::Mul(x, hn::Set(d, 0x1p27 + 1));
    return hn::Sub(scaled, hn::Sub(scaled, x));
  };
  const Doubles a1 = upperHalf(a);
  const Doubles b1 = upperHalf(b);
  const Doubles a0 = hn::Sub(a, a1);
  const Doubles b0 = hn::Sub(b, b1);
  const Doubles product = hn::Mul(a, b);
  const Doubles lost =
      hn::Add(hn::Add(hn::Add(hn::Sub(hn::Mul(a1, b1), product), hn::Mul(a1, b0)), hn::Mul(a0, b1)), hn::Mul(a0, b0));
  const Doubles rest = oddSum(lostInSum(product, c), lost);
  return hn::IfThenElse(hn::Eq(rest, hn::Zero(d)), hn::Add(product, c), hn::Add(hn::Add(product, c), rest));
}

template <class V>
HWY_INLINE V productPlus(V a, V b, V c) {
  using T = hn::TFromV<V>;
  if constexpr (HWY_NATIVE_FMA || !hwy::IsFloat<T>()) {
    return hn::MulAdd(a, b, c);
  } else if constexpr (sizeof(T) == 4) {
    return fusedFloats(a, b, c);
  } else {
    return fusedDoubles(a, b, c);
  }
}

}  // namespace gridlens::ptx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
