#pragma once

// The math library of kernels. `lib` is an instruction of our interpreter (app/ptx/library.cpp).

#include "instructions.h"
#include "integers.h"

#define GRIDLENS_REAL(arity, name, text) \
  GRIDLENS_OF_##arity(f32, name##f, f32, text ".f32") GRIDLENS_OF_##arity(f64, name, f64, text ".f64")
#define GRIDLENS_LIBRARY(arity, name) GRIDLENS_REAL(arity, name, "lib." #name)
GRIDLENS_LIBRARY(1, exp)
GRIDLENS_LIBRARY(1, exp2)
GRIDLENS_LIBRARY(1, expm1)
GRIDLENS_LIBRARY(1, log)
GRIDLENS_LIBRARY(1, log2)
GRIDLENS_LIBRARY(1, log10)
GRIDLENS_LIBRARY(1, log1p)
GRIDLENS_LIBRARY(1, logb)
GRIDLENS_LIBRARY(1, sin)
GRIDLENS_LIBRARY(1, cos)
GRIDLENS_LIBRARY(1, tan)
GRIDLENS_LIBRARY(1, asin)
GRIDLENS_LIBRARY(1, acos)
GRIDLENS_LIBRARY(1, atan)
GRIDLENS_LIBRARY(1, sinh)
GRIDLENS_LIBRARY(1, cosh)
GRIDLENS_LIBRARY(1, tanh)
GRIDLENS_LIBRARY(1, asinh)
GRIDLENS_LIBRARY(1, acosh)
GRIDLENS_LIBRARY(1, atanh)
GRIDLENS_LIBRARY(1, cbrt)
GRIDLENS_LIBRARY(1, erf)
GRIDLENS_LIBRARY(1, erfc)
GRIDLENS_LIBRARY(1, lgamma)
GRIDLENS_LIBRARY(1, tgamma)
GRIDLENS_LIBRARY(1, round)
GRIDLENS_LIBRARY(2, pow)
GRIDLENS_LIBRARY(2, atan2)
GRIDLENS_LIBRARY(2, hypot)
GRIDLENS_LIBRARY(2, fmod)
GRIDLENS_LIBRARY(2, remainder)
GRIDLENS_REAL(1, sqrt, "sqrt.rn")
GRIDLENS_REAL(1, rsqrt, "rsqrt.approx")
GRIDLENS_REAL(3, fma, "fma.rn")

// In `formula`, the functions are those for double, which a float is rounded from once.
#define GRIDLENS_FORMULA(name, parameters, formula)                          \
  static GRIDLENS_DEVICE float name##f parameters(float) { return formula; } \
  static GRIDLENS_DEVICE double name parameters(double) { return formula; }
#define GRIDLENS_A(T) (T a)
#define GRIDLENS_AB(T) (T a, T b)
#define GRIDLENS_ABC(T) (T a, T b, T c)
#define GRIDLENS_AN(T) (T a, int n)
#define GRIDLENS_AL(T) (T a, long n)
GRIDLENS_FORMULA(fabs, GRIDLENS_A, __builtin_elementwise_abs(a))
GRIDLENS_FORMULA(floor, GRIDLENS_A, __builtin_elementwise_floor(a))
GRIDLENS_FORMULA(ceil, GRIDLENS_A, __builtin_elementwise_ceil(a))
GRIDLENS_FORMULA(trunc, GRIDLENS_A, __builtin_elementwise_trunc(a))
GRIDLENS_FORMULA(rint, GRIDLENS_A, __builtin_elementwise_rint(a))
GRIDLENS_FORMULA(nearbyint, GRIDLENS_A, __builtin_elementwise_rint(a))
GRIDLENS_FORMULA(copysign, GRIDLENS_AB, __builtin_elementwise_copysign(a, b))
GRIDLENS_FORMULA(fmin, GRIDLENS_AB, min(a, b))
GRIDLENS_FORMULA(fmax, GRIDLENS_AB, max(a, b))
GRIDLENS_FORMULA(fdim, GRIDLENS_AB, a <= b ? 0 : a - b)
GRIDLENS_FORMULA(fdivide, GRIDLENS_AB, a / b)
GRIDLENS_FORMULA(exp10, GRIDLENS_A, pow(10.0, (double)a))
GRIDLENS_FORMULA(rcbrt, GRIDLENS_A, 1 / cbrt((double)a))
GRIDLENS_FORMULA(rhypot, GRIDLENS_AB, 1 / hypot((double)a, (double)b))
GRIDLENS_FORMULA(norm3d, GRIDLENS_ABC, hypot(hypot((double)a, (double)b), (double)c))
GRIDLENS_FORMULA(rnorm3d, GRIDLENS_ABC, 1 / norm3d(a, b, c))
GRIDLENS_FORMULA(normcdf, GRIDLENS_A, erfc(-a* M_SQRT1_2) / 2)
GRIDLENS_FORMULA(sinpi, GRIDLENS_A, a == rint((double)a) ? 0 * a : sin(M_PI * remainder((double)a, 2.0)))
GRIDLENS_FORMULA(cospi, GRIDLENS_A, sinpi(0.5 - fabs(remainder((double)a, 2.0))))
GRIDLENS_FORMULA(ldexp, GRIDLENS_AN, a* exp2((double)(n / 2)) * exp2((double)(n - n / 2)))
GRIDLENS_FORMULA(scalbn, GRIDLENS_AN, ldexp((double)a, n))
GRIDLENS_FORMULA(scalbln, GRIDLENS_AL, ldexp((double)a, (int)n))
GRIDLENS_FORMULA(powi, GRIDLENS_AN, pow((double)a, (double)n))

#define GRIDLENS_FUNCTIONS_OF(T, f, Bits, tail)                                                                    \
  static GRIDLENS_DEVICE long lrint##f(T a) { return (long)rint##f(a); }                                           \
  static GRIDLENS_DEVICE long lround##f(T a) { return (long)round##f(a); }                                         \
  static GRIDLENS_DEVICE long long llrint##f(T a) { return (long long)rint##f(a); }                                \
  static GRIDLENS_DEVICE long long llround##f(T a) { return (long long)round##f(a); }                              \
  static GRIDLENS_DEVICE int ilogb##f(T a) { return a == a ? (int)max(logb##f(a), (T)INT_MIN) : INT_MIN; }         \
  static GRIDLENS_DEVICE T nan##f(const char*) { return __builtin_nan(""); }                                       \
  static GRIDLENS_DEVICE void sincos##f(T a, T* sine, T* cosine) { *sine = sin##f(a), *cosine = cos##f(a); }       \
  static GRIDLENS_DEVICE void sincospi##f(T a, T* sine, T* cosine) { *sine = sinpi##f(a), *cosine = cospi##f(a); } \
  static GRIDLENS_DEVICE T modf##f(T a, T* whole) {                                                                \
    return *whole = trunc##f(a), copysign##f(__builtin_isinf(a) ? 0 : a - *whole, a);                              \
  }                                                                                                                \
  static GRIDLENS_DEVICE T frexp##f(T a, int* n) {                                                                 \
    return *n = a == 0 || !__builtin_isfinite(a) ? 0 : ilogb##f(a) + 1, ldexp##f(a, -*n);                          \
  }                                                                                                                \
  static GRIDLENS_DEVICE T remquo##f(T a, T b, int* quotient) {                                                    \
    return *quotient = (int)fmod##f(rint##f(a / b), 8), remainder##f(a, b);                                        \
  }                                                                                                                \
  static GRIDLENS_DEVICE T nextafter##f(T a, T b) {                                                                \
    if (a == b || a != a || b != b) return a == b ? b : a + b;                                                     \
    if (a == 0) return copysign##f(__builtin_bit_cast(T, (Bits)1), b);                                             \
    return __builtin_bit_cast(T, __builtin_bit_cast(Bits, a) + ((a < b) == (a > 0) ? 1 : -1));                     \
  }                                                                                                                \
  static GRIDLENS_DEVICE int __isinf##f(T a) { return __builtin_isinf(a); }                                        \
  static GRIDLENS_DEVICE int __isnan##f(T a) { return a != a; }                                                    \
  static GRIDLENS_DEVICE int __signbit##tail(T a) { return __builtin_bit_cast(Bits, a) < 0; }
GRIDLENS_FUNCTIONS_OF(float, f, int, f)
GRIDLENS_FUNCTIONS_OF(double, , long long, d)
static GRIDLENS_DEVICE int __finitef(float a) { return __builtin_isfinite(a); }
static GRIDLENS_DEVICE int __isfinited(double a) { return __builtin_isfinite(a); }

// The overloads for float that clang's <cmath> leaves to us.
#define GRIDLENS_OVERLOAD(name, parameters, ...) \
  static GRIDLENS_DEVICE auto name parameters(float) -> decltype(name##f(__VA_ARGS__)) { return name##f(__VA_ARGS__); }
#define GRIDLENS_OVERLOADS_A(first, second, third) \
  GRIDLENS_OVERLOAD(first, GRIDLENS_A, a)          \
  GRIDLENS_OVERLOAD(second, GRIDLENS_A, a) GRIDLENS_OVERLOAD(third, GRIDLENS_A, a)
GRIDLENS_OVERLOADS_A(acosh, asinh, atanh)
GRIDLENS_OVERLOADS_A(cbrt, erf, erfc)
GRIDLENS_OVERLOADS_A(exp2, expm1, lgamma)
GRIDLENS_OVERLOADS_A(log1p, log2, logb)
GRIDLENS_OVERLOADS_A(nearbyint, rint, round)
GRIDLENS_OVERLOADS_A(tgamma, trunc, ilogb)
GRIDLENS_OVERLOADS_A(llrint, llround, lrint)
GRIDLENS_OVERLOADS_A(lround, exp10, rcbrt)
GRIDLENS_OVERLOADS_A(sinpi, cospi, normcdf)
GRIDLENS_OVERLOAD(copysign, GRIDLENS_AB, a, b)
GRIDLENS_OVERLOAD(fdim, GRIDLENS_AB, a, b)
GRIDLENS_OVERLOAD(fmax, GRIDLENS_AB, a, b)
GRIDLENS_OVERLOAD(fmin, GRIDLENS_AB, a, b)
GRIDLENS_OVERLOAD(hypot, GRIDLENS_AB, a, b)
GRIDLENS_OVERLOAD(nextafter, GRIDLENS_AB, a, b)
GRIDLENS_OVERLOAD(remainder, GRIDLENS_AB, a, b)
GRIDLENS_OVERLOAD(fma, GRIDLENS_ABC, a, b, c)
GRIDLENS_OVERLOAD(scalbn, GRIDLENS_AN, a, n)
GRIDLENS_OVERLOAD(scalbln, GRIDLENS_AL, a, n)

// nvcc has these on the host too.
static inline float rsqrtf(float a) { return 1 / __builtin_sqrtf(a); }
static inline double rsqrt(double a) { return 1 / __builtin_sqrt(a); }
static GRIDLENS_BOTH float rsqrt(float a) { return rsqrtf(a); }
static GRIDLENS_DEVICE void sincos(float a, float* sine, float* cosine) { sincosf(a, sine, cosine); }

GRIDLENS_OF_1(f32, __sinf, f32, "sin.approx.f32")
GRIDLENS_OF_1(f32, __cosf, f32, "cos.approx.f32")
GRIDLENS_OF_1(f32, __log2f, f32, "lg2.approx.f32")
GRIDLENS_OF_1(f32, __exp2f, f32, "ex2.approx.f32")
GRIDLENS_OF_1(f32, __tanhf, f32, "tanh.approx.f32")
GRIDLENS_OF_1(f32, __saturatef, f32, "cvt.sat.f32.f32")
GRIDLENS_OF_1(f32, __frsqrt_rn, f32, "rsqrt.approx.f32")
GRIDLENS_OF_2(f32, __fdividef, f32, "div.approx.f32")
static GRIDLENS_DEVICE float __tanf(float a) { return __fdividef(__sinf(a), __cosf(a)); }
static GRIDLENS_DEVICE float __expf(float a) { return __exp2f(a * (float)M_LOG2E); }
static GRIDLENS_DEVICE float __exp10f(float a) { return __exp2f(a * (float)(M_LN10 / M_LN2)); }
static GRIDLENS_DEVICE float __logf(float a) { return __log2f(a) * (float)M_LN2; }
static GRIDLENS_DEVICE float __log10f(float a) { return __log2f(a) * (float)(M_LN2 / M_LN10); }
static GRIDLENS_DEVICE float __powf(float a, float b) { return __exp2f(b * __log2f(a)); }
static GRIDLENS_DEVICE void __sincosf(float a, float* sine, float* cosine) { *sine = __sinf(a), *cosine = __cosf(a); }

#define GRIDLENS_ROUNDED_IN(letter, word, type, cuda, ptx)                   \
  GRIDLENS_OF_2(type, __##letter##add_##cuda, type, "add." #ptx "." #type)   \
  GRIDLENS_OF_2(type, __##letter##sub_##cuda, type, "sub." #ptx "." #type)   \
  GRIDLENS_OF_2(type, __##letter##mul_##cuda, type, "mul." #ptx "." #type)   \
  GRIDLENS_OF_2(type, __##letter##div_##cuda, type, "div." #ptx "." #type)   \
  GRIDLENS_OF_1(type, __##letter##rcp_##cuda, type, "rcp." #ptx "." #type)   \
  GRIDLENS_OF_1(type, __##letter##sqrt_##cuda, type, "sqrt." #ptx "." #type) \
  GRIDLENS_CONVERSIONS(word, type, int, s32, cuda, ptx)                      \
  GRIDLENS_CONVERSIONS(word, type, uint, u32, cuda, ptx)                     \
  GRIDLENS_CONVERSIONS(word, type, ll, s64, cuda, ptx)                       \
  GRIDLENS_CONVERSIONS(word, type, ull, u64, cuda, ptx)
#define GRIDLENS_CONVERSIONS(word, type, integer, itsType, cuda, ptx)                              \
  GRIDLENS_OF_1(itsType, __##word##2##integer##_##cuda, type, "cvt." #ptx "i." #itsType "." #type) \
  GRIDLENS_OF_1(type, __##integer##2##word##_##cuda, itsType, "cvt." #ptx "." #type "." #itsType)
#define GRIDLENS_ROUNDED(cuda, ptx)                          \
  GRIDLENS_ROUNDED_IN(f, float, f32, cuda, ptx)              \
  GRIDLENS_ROUNDED_IN(d, double, f64, cuda, ptx)             \
  GRIDLENS_OF_3(f32, __fmaf_##cuda, f32, "fma." #ptx ".f32") \
  GRIDLENS_OF_3(f64, __fma_##cuda, f64, "fma." #ptx ".f64")  \
  GRIDLENS_OF_1(f32, __double2float_##cuda, f64, "cvt." #ptx ".f32.f64")
GRIDLENS_ROUNDED(rn, rn)
GRIDLENS_ROUNDED(rz, rz)
GRIDLENS_ROUNDED(ru, rp)
GRIDLENS_ROUNDED(rd, rm)
