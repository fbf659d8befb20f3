#pragma once

// The intrinsics for integers and bits, and min and max, which nvcc gives to the host too.

#include "instructions.h"

#define GRIDLENS_EXTREMES(Result, A, B)                                                                 \
  static GRIDLENS_BOTH Result min(A a, B b) { return __builtin_elementwise_min((Result)a, (Result)b); } \
  static GRIDLENS_BOTH Result max(A a, B b) { return __builtin_elementwise_max((Result)a, (Result)b); }
#define GRIDLENS_MIXED_EXTREMES(Narrow, Wide) \
  GRIDLENS_EXTREMES(Narrow, Narrow, Narrow)   \
  GRIDLENS_EXTREMES(Wide, Wide, Wide)         \
  GRIDLENS_EXTREMES(Wide, Narrow, Wide)       \
  GRIDLENS_EXTREMES(Wide, Wide, Narrow)
GRIDLENS_MIXED_EXTREMES(int, unsigned)
GRIDLENS_MIXED_EXTREMES(long, unsigned long)
GRIDLENS_MIXED_EXTREMES(long long, unsigned long long)
GRIDLENS_MIXED_EXTREMES(float, double)
// On Linux, size_t and uint64_t are one type.
GRIDLENS_EXTREMES(unsigned long long, unsigned long, unsigned long long)
GRIDLENS_EXTREMES(unsigned long long, unsigned long long, unsigned long)
GRIDLENS_EXTREMES(unsigned long long, unsigned long, long long)
GRIDLENS_EXTREMES(unsigned long long, long long, unsigned long)
GRIDLENS_BOTH unsigned umin(unsigned a, unsigned b) { return min(a, b); }
GRIDLENS_BOTH unsigned umax(unsigned a, unsigned b) { return max(a, b); }
GRIDLENS_BOTH long long llmin(long long a, long long b) { return min(a, b); }
GRIDLENS_BOTH long long llmax(long long a, long long b) { return max(a, b); }
GRIDLENS_BOTH unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
GRIDLENS_BOTH unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

static GRIDLENS_DEVICE int abs(int a) { return a < 0 ? 0U - a : a; }
static GRIDLENS_DEVICE long labs(long a) { return abs((int)a); }
static GRIDLENS_DEVICE long long llabs(long long a) { return a < 0 ? 0ULL - a : a; }

GRIDLENS_OF_1(s32, __popc, u32, "popc.b32")
GRIDLENS_OF_1(s32, __popcll, u64, "popc.b64")
GRIDLENS_OF_1(s32, __clz, s32, "clz.b32")
GRIDLENS_OF_1(s32, __clzll, s64, "clz.b64")
GRIDLENS_OF_1(u32, __brev, u32, "brev.b32")
GRIDLENS_OF_1(u64, __brevll, u64, "brev.b64")
GRIDLENS_OF_2(s32, __mul24, s32, "mul24.lo.s32")
GRIDLENS_OF_2(u32, __umul24, u32, "mul24.lo.u32")
GRIDLENS_OF_2(s32, __mulhi, s32, "mul.hi.s32")
GRIDLENS_OF_2(u32, __umulhi, u32, "mul.hi.u32")
GRIDLENS_OF_2(s64, __mul64hi, s64, "mul.hi.s64")
GRIDLENS_OF_2(u64, __umul64hi, u64, "mul.hi.u64")
GRIDLENS_OF_3(u32, __sad, s32, "sad.s32")
GRIDLENS_OF_3(u32, __usad, u32, "sad.u32")
GRIDLENS_OF_3(u32, __fns, u32, "fns.b32")
GRIDLENS_OF_3(s32, __dp4a, s32, "dp4a.s32.s32")
GRIDLENS_OF_3(u32, __dp4a, u32, "dp4a.u32.u32")
GRIDLENS_OF_3(u32, __funnelshift_l, u32, "shf.l.wrap.b32")
GRIDLENS_OF_3(u32, __funnelshift_lc, u32, "shf.l.clamp.b32")
GRIDLENS_OF_3(u32, __funnelshift_r, u32, "shf.r.wrap.b32")
GRIDLENS_OF_3(u32, __funnelshift_rc, u32, "shf.r.clamp.b32")
GRIDLENS_DEVICE unsigned __byte_perm(unsigned a, unsigned b, unsigned selector)
    GRIDLENS_BODY(u32, "prmt.b32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(selector & 0x7777)) GRIDLENS_DEVICE
    int __ffs(int a) {
  return 32 - __clz(a & (0U - a));
}
GRIDLENS_DEVICE int __ffsll(long long a) { return 64 - __clzll(a & (0ULL - a)); }
GRIDLENS_DEVICE int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
GRIDLENS_DEVICE int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
GRIDLENS_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return ((unsigned long long)a + b) >> 1; }
GRIDLENS_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return ((unsigned long long)a + b + 1) >> 1; }

#define GRIDLENS_AS(name, To, From) \
  GRIDLENS_DEVICE To name(From a) { return __builtin_bit_cast(To, a); }
GRIDLENS_AS(__float_as_int, int, float)
GRIDLENS_AS(__float_as_uint, unsigned, float)
GRIDLENS_AS(__int_as_float, float, int)
GRIDLENS_AS(__uint_as_float, float, unsigned)
GRIDLENS_AS(__double_as_longlong, long long, double)
GRIDLENS_AS(__longlong_as_double, double, long long)
GRIDLENS_DEVICE int __double2loint(double a) { return (int)__double_as_longlong(a); }
GRIDLENS_DEVICE int __double2hiint(double a) { return (int)(__double_as_longlong(a) >> 32); }
GRIDLENS_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
