#include "app/ptx/rounding.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cfenv>
#include <cmath>

namespace gridlens::ptx {
namespace {

template <class Real>
rc::Gen<Real> anyReal() {
  using Limits = std::numeric_limits<Real>;
  const auto exponents =
      rc::gen::oneOf(rc::gen::inRange(-70, -40), rc::gen::inRange(2 * Limits::min_exponent, Limits::max_exponent));
  const auto scaled =
      rc::gen::apply([](std::int64_t digits, int exponent) { return std::ldexp(static_cast<Real>(digits), exponent); },
                     rc::gen::arbitrary<std::int64_t>(), exponents);
  return rc::gen::resize(100, rc::gen::weightedOneOf<Real>(
                                  {{5, scaled},
                                   {1, rc::gen::element<Real>(0, -Real{0}, 1, -1, 3, Limits::max(), -Limits::max(),
                                                              Limits::denorm_min(), Limits::infinity())}}));
}

// The processor's own rounding modes are the right answer.
template <class Real>
void agreeWithTheProcessor() {
  for (int i = 0; i < 40; ++i) {
    const volatile Real a = *anyReal<Real>();
    const volatile Real b = *anyReal<Real>();
    const volatile Real c = i % 4 == 0 ? -a * b : *anyReal<Real>();
    for (const auto& [rounding, mode] :
         {std::pair(Rounding::zero, FE_TOWARDZERO), {Rounding::down, FE_DOWNWARD}, {Rounding::up, FE_UPWARD}}) {
      std::fesetround(mode);
      const std::array<volatile Real, 5> expected{a * b, std::fma(a, b, c), a + c, a / b, std::sqrt(a)};
      std::fesetround(FE_TONEAREST);
      const std::array actual{roundedProduct<Real>(a, b, rounding), roundedFma<Real>(a, b, c, rounding),
                              roundedFma<Real>(a, 1, c, rounding), roundedQuotient<Real>(a, b, rounding),
                              roundedRoot<Real>(a, rounding)};
      for (std::size_t n = 0; n < actual.size(); ++n) {
        const Real wanted = expected[n];
        const bool agrees = std::isnan(wanted) ? std::isnan(actual[n])
                                               : actual[n] == wanted && std::signbit(actual[n]) == std::signbit(wanted);
        RC_ASSERT(agrees);
      }
    }
  }
}

TEST(Rounding, AgreesWithTheProcessor) {
  EXPECT_TRUE(rc::check(agreeWithTheProcessor<float>));
  EXPECT_TRUE(rc::check(agreeWithTheProcessor<double>));
}

}  // namespace
}  // namespace gridlens::ptx
