#pragma once

// Each operation works in float or double, and rounds once, which gives the same bits as a GPU's own instruction.

#include "cuda_runtime.h"

namespace __gridlens {

GRIDLENS_BOTH unsigned short bitsOfHalf(double value) {
#ifdef __CUDA_ARCH__
  unsigned short bits;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
  return bits;
#else
  const unsigned short sign = __builtin_signbit(value) ? 0x8000 : 0;
  const double size = __builtin_fabs(value);
  if (!(size < 65520)) return value != value ? 0x7FFF : sign | 0x7C00;
  const int exponent = size < 0x1p-14 ? -14 : __builtin_ilogb(size);
  return sign | (((exponent + 14) << 10) + (int)__builtin_rint(__builtin_ldexp(size, 10 - exponent)));
#endif
}

GRIDLENS_BOTH float valueOfHalf(unsigned short bits) {
#ifdef __CUDA_ARCH__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                    : __builtin_ldexpf(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
  return bits >> 15 ? -size : size;
#endif
}

}  // namespace __gridlens

struct __align__(2) __half {
  unsigned short __x;

  __half() = default;
  template <class Number, class = typename std::enable_if<std::is_arithmetic<Number>::value>::type>
  GRIDLENS_BOTH __half(Number value) : __x(__gridlens::bitsOfHalf(value)) {}
  GRIDLENS_BOTH operator float() const { return __gridlens::valueOfHalf(__x); }
};

struct __align__(4) __half2 {
  __half x, y;

  __half2() = default;
  GRIDLENS_BOTH __half2(__half low, __half high) : x(low), y(high) {}
};

typedef __half half;
typedef __half2 half2;

GRIDLENS_BOTH half __float2half(float a) { return a; }
GRIDLENS_BOTH half __float2half_rn(float a) { return a; }
GRIDLENS_BOTH half __double2half(double a) { return a; }
GRIDLENS_BOTH half __int2half_rn(int a) { return a; }
GRIDLENS_BOTH half __uint2half_rn(unsigned a) { return a; }
GRIDLENS_BOTH float __half2float(half a) { return a; }
GRIDLENS_BOTH int __half2int_rz(half a) { return (int)(float)a; }
GRIDLENS_BOTH int __half2int_rn(half a) { return (int)rintf(a); }
GRIDLENS_BOTH unsigned short __half_as_ushort(half a) { return a.__x; }
GRIDLENS_BOTH short __half_as_short(half a) { return (short)a.__x; }
GRIDLENS_BOTH half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(half, bits); }
GRIDLENS_BOTH half __short_as_half(short bits) { return __builtin_bit_cast(half, bits); }
GRIDLENS_BOTH half2 make_half2(half low, half high) { return {low, high}; }
GRIDLENS_BOTH half2 __halves2half2(half low, half high) { return {low, high}; }
GRIDLENS_BOTH half2 __half2half2(half a) { return {a, a}; }
GRIDLENS_BOTH half2 __float2half2_rn(float a) { return {a, a}; }
GRIDLENS_BOTH half2 __floats2half2_rn(float low, float high) { return {low, high}; }
GRIDLENS_BOTH half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
GRIDLENS_BOTH half2 __lowhigh2highlow(half2 a) { return {a.y, a.x}; }
GRIDLENS_BOTH float2 __half22float2(half2 a) { return {a.x, a.y}; }
GRIDLENS_BOTH half __low2half(half2 a) { return a.x; }
GRIDLENS_BOTH half __high2half(half2 a) { return a.y; }
GRIDLENS_BOTH float __low2float(half2 a) { return a.x; }
GRIDLENS_BOTH float __high2float(half2 a) { return a.y; }

#define GRIDLENS_HALF_ARITHMETIC(name, pair, sign)                                           \
  GRIDLENS_BOTH half name(half a, half b) { return (float)a sign(float) b; }                 \
  GRIDLENS_BOTH half2 pair(half2 a, half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }    \
  GRIDLENS_BOTH half operator sign(const half& a, const half& b) { return name(a, b); }      \
  GRIDLENS_BOTH half2 operator sign(const half2& a, const half2& b) { return pair(a, b); }   \
  GRIDLENS_BOTH half& operator sign## = (half & a, const half& b) { return a = name(a, b); } \
  GRIDLENS_BOTH half2& operator sign## = (half2 & a, const half2& b) { return a = pair(a, b); }
GRIDLENS_HALF_ARITHMETIC(__hadd, __hadd2, +)
GRIDLENS_HALF_ARITHMETIC(__hsub, __hsub2, -)
GRIDLENS_HALF_ARITHMETIC(__hmul, __hmul2, *)
GRIDLENS_HALF_ARITHMETIC(__hdiv, __h2div, /)

#define GRIDLENS_HALF_COMPARISON(name, sign) \
  GRIDLENS_BOTH bool name(half a, half b) { return (float)a sign(float) b; }
GRIDLENS_HALF_COMPARISON(__heq, ==)
GRIDLENS_HALF_COMPARISON(__hneu, !=)
GRIDLENS_HALF_COMPARISON(__hlt, <)
GRIDLENS_HALF_COMPARISON(__hle, <=)
GRIDLENS_HALF_COMPARISON(__hgt, >)
GRIDLENS_HALF_COMPARISON(__hge, >=)
GRIDLENS_BOTH bool __hne(half a, half b) { return __hlt(a, b) || __hgt(a, b); }
GRIDLENS_BOTH bool __hisnan(half a) { return __hneu(a, a); }
GRIDLENS_BOTH half __hfma(half a, half b, half c) { return (double)(float)a * (float)b + (float)c; }
GRIDLENS_BOTH half2 __hfma2(half2 a, half2 b, half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
GRIDLENS_BOTH half __hmin(half a, half b) { return fminf(a, b); }
GRIDLENS_BOTH half __hmax(half a, half b) { return fmaxf(a, b); }
GRIDLENS_BOTH half2 __hmin2(half2 a, half2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }
GRIDLENS_BOTH half2 __hmax2(half2 a, half2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }

#define GRIDLENS_HALF_FUNCTION(name, pair, formula)             \
  GRIDLENS_BOTH half name(half a) { return formula((float)a); } \
  GRIDLENS_BOTH half2 pair(half2 a) { return {name(a.x), name(a.y)}; }
GRIDLENS_HALF_FUNCTION(__hneg, __hneg2, -)
GRIDLENS_HALF_FUNCTION(__habs, __habs2, fabsf)
GRIDLENS_HALF_FUNCTION(hrcp, h2rcp, 1 /)
GRIDLENS_HALF_FUNCTION(hsqrt, h2sqrt, sqrtf)
GRIDLENS_HALF_FUNCTION(hrsqrt, h2rsqrt, 1 / sqrtf)
GRIDLENS_HALF_FUNCTION(hexp, h2exp, expf)
GRIDLENS_HALF_FUNCTION(hexp2, h2exp2, exp2f)
GRIDLENS_HALF_FUNCTION(hlog, h2log, logf)
GRIDLENS_HALF_FUNCTION(hlog2, h2log2, log2f)
GRIDLENS_HALF_FUNCTION(hsin, h2sin, sinf)
GRIDLENS_HALF_FUNCTION(hcos, h2cos, cosf)
GRIDLENS_HALF_FUNCTION(htanh, h2tanh, tanhf)
GRIDLENS_HALF_FUNCTION(hfloor, h2floor, floorf)
GRIDLENS_HALF_FUNCTION(hceil, h2ceil, ceilf)
GRIDLENS_BOTH half operator-(const half& a) { return __hneg(a); }
GRIDLENS_BOTH half2 operator-(const half2& a) { return __hneg2(a); }

#ifdef __CUDA__
GRIDLENS_DEVICE half atomicAdd(half* to, half value) {
  half old;
  asm volatile("atom.add.noftz.f16 %0, [%1], %2;" : "=h"(old.__x) : "l"(to), "h"(value.__x) : "memory");
  return old;
}
GRIDLENS_DEVICE half2 atomicAdd(half2* to, half2 value) {
  return {atomicAdd(&to->x, value.x), atomicAdd(&to->y, value.y)};
}

#define GRIDLENS_HALF_SHUFFLE(name, Lane)                                                 \
  GRIDLENS_SHUFFLE_AS(name, Lane, half2, int)                                             \
  GRIDLENS_DEVICE half name(unsigned mask, half value, Lane lane, int width = warpSize) { \
    return __ushort_as_half(name(mask, (int)value.__x, lane, width));                     \
  }
GRIDLENS_HALF_SHUFFLE(__shfl_sync, int)
GRIDLENS_HALF_SHUFFLE(__shfl_up_sync, unsigned)
GRIDLENS_HALF_SHUFFLE(__shfl_down_sync, unsigned)
GRIDLENS_HALF_SHUFFLE(__shfl_xor_sync, int)
#endif
