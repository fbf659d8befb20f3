#include "app/ptx/rounding.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gridlens::ptx {
namespace {

// The sign of a * b + c - d, without any rounding. A double holds the product of two floats.
int exactSign(float a, float b, float c, float d) {
  const double product = double{a} * b;
  const double sum = product + c;
  const double lost = std::abs(product) > std::abs(c) ? c - (sum - product) : product - (sum - c);
  return sum != d ? compare<double>(sum, d) : compare(lost, 0.0);
}

// Adds whole numbers from the least significant up, and notes whether a shift has dropped anything.
int exactSign(double a, double b, double c, double d) {
  struct Term {
    int exponent;
    std::int64_t digits;
  };
  const auto termOf = [](double value) {
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return Term{exponent - 53, static_cast<std::int64_t>(std::ldexp(fraction, 53))};
  };
  constexpr std::int64_t kHalf = std::int64_t{1} << 27;
  const Term x = termOf(a);
  const Term y = termOf(b);
  const int exponent = x.exponent + y.exponent;
  std::array terms{
      Term{exponent, (x.digits % kHalf) * (y.digits % kHalf)},
      Term{exponent + 27, (x.digits / kHalf) * (y.digits % kHalf) + (x.digits % kHalf) * (y.digits / kHalf)},
      Term{exponent + 54, (x.digits / kHalf) * (y.digits / kHalf)}, termOf(c), termOf(-d)};
  std::ranges::sort(terms, {}, &Term::exponent);
  Term sum{terms[0].exponent, 0};
  bool dropped = false;
  for (const Term& term : terms) {
    const int shift = std::min(term.exponent - sum.exponent, 62);
    dropped |= (sum.digits & lowBits(shift)) != 0;
    sum = {term.exponent, (sum.digits >> shift) + term.digits};
  }
  return sum.digits != 0 ? compare<std::int64_t>(sum.digits, 0) : dropped;
}

template <class Real>
int errorOfFma(Real a, Real b, Real c, Real nearest) {
  if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c)) return 0;
  return std::isinf(nearest) ? compare<Real>(0, nearest) : exactSign(a, b, c, nearest);
}

// emscripten's fma adds a zero after rounding, and so loses the sign of a product that underflows.
template <class Real>
Real fused(Real a, Real b, Real c) {
  return c == 0 && a != 0 && b != 0 ? a * b : std::fma(a, b, c);
}

}  // namespace

template <class Real>
Real redirected(Real nearest, int error, Rounding rounding) {
  const int direction = rounding == Rounding::zero ? compare<Real>(0, nearest)
                                                   : (rounding == Rounding::up) - (rounding == Rounding::down);
  return error != 0 && error == direction ? std::nextafter(nearest, error * std::numeric_limits<Real>::infinity())
                                          : nearest;
}

template <class Real>
Real roundedProduct(Real a, Real b, Rounding rounding) {
  if (rounding == Rounding::nearest) return a * b;
  return redirected(a * b, errorOfFma<Real>(a, b, 0, a * b), rounding);
}

template <class Real>
Real roundedFma(Real a, Real b, Real c, Rounding rounding) {
  const Real nearest = fused(a, b, c);
  if (rounding == Rounding::nearest) return nearest;
  const int error = errorOfFma(a, b, c, nearest);
  // Terms that cancel give -0 when rounding down.
  if (nearest == 0 && error == 0 && rounding == Rounding::down) return -fused(-a, b, -c);
  return redirected(nearest, error, rounding);
}

template <class Real>
Real roundedQuotient(Real a, Real b, Rounding rounding) {
  const Real nearest = a / b;
  if (rounding == Rounding::nearest || !std::isfinite(a) || !std::isfinite(b) || b == 0) return nearest;
  const int error =
      std::isinf(nearest) ? compare<Real>(0, nearest) : exactSign(-nearest, b, a, Real{0}) * compare<Real>(b, 0);
  return redirected(nearest, error, rounding);
}

template <class Real>
Real roundedRoot(Real a, Rounding rounding) {
  const Real nearest = std::sqrt(a);
  if (rounding == Rounding::nearest || !std::isfinite(nearest)) return nearest;
  return redirected(nearest, exactSign(-nearest, nearest, a, Real{0}), rounding);
}

#define GRIDLENS_INSTANTIATE(Real)                      \
  template Real redirected(Real, int, Rounding);        \
  template Real roundedProduct(Real, Real, Rounding);   \
  template Real roundedFma(Real, Real, Real, Rounding); \
  template Real roundedQuotient(Real, Real, Rounding);  \
  template Real roundedRoot(Real, Rounding);
GRIDLENS_INSTANTIATE(float)
GRIDLENS_INSTANTIATE(double)
#undef GRIDLENS_INSTANTIATE

}  // namespace gridlens::ptx
