#include "app/ptx/rounding.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <random>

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

// Few digits and near exponents make ties common, and the ends of the range come up too.
template <class Real>
Real drawReal(std::mt19937_64& random) {
  const auto digits = static_cast<std::int64_t>(random());
  const int shift = static_cast<int>(random() % 60);
  const int reach = random() % 4 == 0 ? std::numeric_limits<Real>::max_exponent : 20;
  const int exponent = static_cast<int>(random() % static_cast<unsigned>(2 * reach)) - reach - 30;
  return std::ldexp(static_cast<Real>(digits >> shift), exponent);
}

template <class Real>
std::uint64_t digestOfAllModes() {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the digest is of this sequence
  std::uint64_t digest = 0;
  for (int i = 0; i < 50'000; ++i) {
    const Real a = drawReal<Real>(random);
    const Real b = drawReal<Real>(random);
    const Real c = i % 4 == 0 ? -a * b : drawReal<Real>(random);
    for (const Rounding rounding : {Rounding::nearest, Rounding::zero, Rounding::down, Rounding::up}) {
      for (const Real result :
           {roundedProduct(a, b, rounding), roundedFma(a, b, c, rounding), roundedFma<Real>(a, 1, c, rounding),
            roundedQuotient(a, b, rounding), roundedRoot(a, rounding)}) {
        const auto bits = std::isnan(result) ? 1 : std::bit_cast<std::uint64_t>(static_cast<double>(result));
        digest = std::rotl(digest ^ bits, 23) * 0x9E3779B97F4A7C15U;
      }
    }
  }
  return digest;
}

// wasm has no rounding modes to agree with, so it must give the bits of the processors that have.
TEST(Rounding, GivesTheSameBitsOnEverySystem) {
  EXPECT_EQ(digestOfAllModes<float>(), 9687206810756170700U);
  EXPECT_EQ(digestOfAllModes<double>(), 4065327980171401857U);
}

}  // namespace
}  // namespace gridlens::ptx
