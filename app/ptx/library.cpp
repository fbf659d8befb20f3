// `lib` is our own instruction, for the page's compiler. It stands for what nvcc takes from NVIDIA's math library, and
// for the casts of 4-byte pointers.

#include <cmath>

#include "app/ptx/arithmetic.h"
#include "app/ptx/float_formats.h"
#include "app/ptx/narrow_pointers.h"

namespace gridlens::ptx {
namespace {

template <double (*kFunction)(double, double)>
Word inEitherFormat(const Mode& mode, Word a, Word b, Word /*c*/, Word /*d*/) {
  const double result = kFunction(readFloat(mode.type, a, false), readFloat(mode.type, b, false));
  return mode.type.bits == 32 ? writeSingle(mode, static_cast<float>(result)) : writeDouble(mode, result);
}

}  // namespace

#define GRIDLENS_OF_ONE(name) \
  if (mnemonic.take(#name)) return {inEitherFormat<+[](double a, double) { return std::name(a); }>, 1}
#define GRIDLENS_OF_TWO(name) \
  if (mnemonic.take(#name)) return {inEitherFormat<+[](double a, double b) { return std::name(a, b); }>, 2}

Calculation decodeLibrary(Mnemonic& mnemonic, Mode& /*mode*/) {
  if (mnemonic.name() != "lib") return {};
  if (mnemonic.take("narrow")) return GRIDLENS_FORMULA(1, narrowPointer(a));
  if (mnemonic.take("widen")) return GRIDLENS_FORMULA(1, widenPointer(a));
  mnemonic.type({"f32", "f64"});
  GRIDLENS_OF_ONE(exp);
  GRIDLENS_OF_ONE(exp2);
  GRIDLENS_OF_ONE(expm1);
  GRIDLENS_OF_ONE(log);
  GRIDLENS_OF_ONE(log2);
  GRIDLENS_OF_ONE(log10);
  GRIDLENS_OF_ONE(log1p);
  GRIDLENS_OF_ONE(logb);
  GRIDLENS_OF_ONE(sin);
  GRIDLENS_OF_ONE(cos);
  GRIDLENS_OF_ONE(tan);
  GRIDLENS_OF_ONE(asin);
  GRIDLENS_OF_ONE(acos);
  GRIDLENS_OF_ONE(atan);
  GRIDLENS_OF_ONE(sinh);
  GRIDLENS_OF_ONE(cosh);
  GRIDLENS_OF_ONE(tanh);
  GRIDLENS_OF_ONE(asinh);
  GRIDLENS_OF_ONE(acosh);
  GRIDLENS_OF_ONE(atanh);
  GRIDLENS_OF_ONE(cbrt);
  GRIDLENS_OF_ONE(erf);
  GRIDLENS_OF_ONE(erfc);
  GRIDLENS_OF_ONE(lgamma);
  GRIDLENS_OF_ONE(tgamma);
  GRIDLENS_OF_ONE(round);
  GRIDLENS_OF_TWO(pow);
  GRIDLENS_OF_TWO(atan2);
  GRIDLENS_OF_TWO(hypot);
  GRIDLENS_OF_TWO(fmod);
  GRIDLENS_OF_TWO(remainder);
  throw Unsupported();
}

#undef GRIDLENS_OF_ONE
#undef GRIDLENS_OF_TWO

}  // namespace gridlens::ptx
