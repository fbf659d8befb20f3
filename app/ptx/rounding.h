#pragma once

// IEEE arithmetic that rounds toward zero, down or up. It corrects the nearest result, since wasm has no fesetround.

#include "app/ptx/program.h"

namespace gridlens::ptx {

// `error` is the sign of the exact value minus `nearest`.
template <class Real>
Real redirected(Real nearest, int error, Rounding rounding);

template <class Real>
Real roundedProduct(Real a, Real b, Rounding rounding);
template <class Real>
Real roundedFma(Real a, Real b, Real c, Rounding rounding);
template <class Real>
Real roundedQuotient(Real a, Real b, Rounding rounding);
template <class Real>
Real roundedRoot(Real a, Rounding rounding);

template <class Number>
int compare(Number a, Number b) {
  return (a > b) - (a < b);
}

}  // namespace gridlens::ptx
