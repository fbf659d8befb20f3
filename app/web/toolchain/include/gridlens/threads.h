#pragma once

// Indices, barriers, warp functions, and the part of the C library that kernels have.

#include "../vector_types.h"

// app/compile/ir turns a read of these into one of a special register.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

extern "C" {
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t);
__device__ void free(void*);
[[noreturn]] __device__ void __assertfail(const char* condition, const char* file, unsigned line, const char* function,
                                          size_t letterBytes);
[[noreturn]] static GRIDLENS_DEVICE void __assert_fail(const char* condition, const char* file, int line,
                                                       const char* function) {
  __assertfail(condition, file, line, function, 1);
}
static GRIDLENS_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
static GRIDLENS_DEVICE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }
}

#define GRIDLENS_STATEMENT(head, text, ...) \
  GRIDLENS_DEVICE void head { asm volatile(text ::__VA_ARGS__ : "memory"); }
GRIDLENS_STATEMENT(__syncwarp(unsigned mask = ~0U), "bar.warp.sync %0;", "r"(mask))
GRIDLENS_STATEMENT(__threadfence_block(), "membar.cta;")
GRIDLENS_STATEMENT(__threadfence(), "membar.gl;")
GRIDLENS_STATEMENT(__threadfence_system(), "membar.sys;")
GRIDLENS_STATEMENT(__nanosleep(unsigned time), "nanosleep.u32 %0;", "r"(time))
GRIDLENS_STATEMENT(__trap(), "trap;")
GRIDLENS_STATEMENT(__brkpt(), "brkpt;")
#undef GRIDLENS_STATEMENT

#define GRIDLENS_WITH_OTHERS(Result, head, text, ...)           \
  GRIDLENS_DEVICE Result head {                                 \
    Result result;                                              \
    asm volatile(text : "=r"(result) : __VA_ARGS__ : "memory"); \
    return result;                                              \
  }
#define GRIDLENS_OF_PREDICATE(text) "{ .reg .pred p, q; setp.ne.u32 p, %1, 0; " text " }"
GRIDLENS_WITH_OTHERS(int, __syncthreads_count(int is), GRIDLENS_OF_PREDICATE("bar.red.popc.u32 %0, 0, p;"), "r"(is))
GRIDLENS_WITH_OTHERS(int, __syncthreads_and(int is),
                     GRIDLENS_OF_PREDICATE("bar.red.and.pred q, 0, p; selp.u32 %0, 1, 0, q;"), "r"(is))
GRIDLENS_WITH_OTHERS(int, __syncthreads_or(int is),
                     GRIDLENS_OF_PREDICATE("bar.red.or.pred q, 0, p; selp.u32 %0, 1, 0, q;"), "r"(is))
GRIDLENS_WITH_OTHERS(unsigned, __activemask(), "activemask.b32 %0;")
GRIDLENS_WITH_OTHERS(unsigned, __ballot_sync(unsigned mask, int is),
                     GRIDLENS_OF_PREDICATE("vote.sync.ballot.b32 %0, p, %2;"), "r"(is), "r"(mask))
#define GRIDLENS_VOTE(kind)                                                                                        \
  GRIDLENS_WITH_OTHERS(int, __##kind##_sync(unsigned mask, int is),                                                \
                       GRIDLENS_OF_PREDICATE("vote.sync." #kind ".pred q, p, %2; selp.u32 %0, 1, 0, q;"), "r"(is), \
                       "r"(mask))
GRIDLENS_VOTE(all)
GRIDLENS_VOTE(any)
GRIDLENS_VOTE(uni)
#define GRIDLENS_REDUCE(kind, T, type)                                    \
  GRIDLENS_WITH_OTHERS(T, __reduce_##kind##_sync(unsigned mask, T value), \
                       "redux.sync." #kind "." #type " %0, %1, %2;", "r"(value), "r"(mask))
GRIDLENS_REDUCE(add, int, s32)
GRIDLENS_REDUCE(min, int, s32)
GRIDLENS_REDUCE(max, int, s32)
GRIDLENS_REDUCE(add, unsigned, u32)
GRIDLENS_REDUCE(min, unsigned, u32)
GRIDLENS_REDUCE(max, unsigned, u32)
GRIDLENS_REDUCE(and, unsigned, b32)
GRIDLENS_REDUCE(or, unsigned, b32)
GRIDLENS_REDUCE(xor, unsigned, b32)

#define GRIDLENS_SHUFFLE(name, kind, Lane, highest)                                                 \
  GRIDLENS_WITH_OTHERS(int, name(unsigned mask, int value, Lane lane, int width = warpSize),        \
                       "shfl.sync." #kind ".b32 %0, %1, %2, %3, %4;", "r"(value), "r"(lane),        \
                       "r"((warpSize - width) << 8 | highest), "r"(mask))                           \
  GRIDLENS_SHUFFLE_AS(name, Lane, unsigned, int)                                                    \
  GRIDLENS_SHUFFLE_AS(name, Lane, long, int)                                                        \
  GRIDLENS_SHUFFLE_AS(name, Lane, unsigned long, int)                                               \
  GRIDLENS_SHUFFLE_AS(name, Lane, float, int)                                                       \
  GRIDLENS_DEVICE long long name(unsigned mask, long long value, Lane lane, int width = warpSize) { \
    const unsigned low = name(mask, (unsigned)value, lane, width);                                  \
    return (unsigned long long)name(mask, (unsigned)(value >> 32), lane, width) << 32 | low;        \
  }                                                                                                 \
  GRIDLENS_SHUFFLE_AS(name, Lane, unsigned long long, long long)                                    \
  GRIDLENS_SHUFFLE_AS(name, Lane, double, long long)
#define GRIDLENS_SHUFFLE_AS(name, Lane, T, Bits)                                            \
  GRIDLENS_DEVICE T name(unsigned mask, T value, Lane lane, int width = warpSize) {         \
    return __builtin_bit_cast(T, name(mask, __builtin_bit_cast(Bits, value), lane, width)); \
  }
GRIDLENS_SHUFFLE(__shfl_sync, idx, int, 31)
GRIDLENS_SHUFFLE(__shfl_up_sync, up, unsigned, 0)
GRIDLENS_SHUFFLE(__shfl_down_sync, down, unsigned, 31)
GRIDLENS_SHUFFLE(__shfl_xor_sync, bfly, int, 31)

template <class T>
GRIDLENS_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
  const auto promoted = +value;
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &promoted, sizeof promoted);
  unsigned peers;
  asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(peers) : "l"(bits), "r"(mask) : "memory");
  return peers;
}
template <class T>
GRIDLENS_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* allAgree) {
  *allAgree = __all_sync(mask, __match_any_sync(mask, value) == __ballot_sync(mask, 1));
  return *allAgree ? mask : 0;
}

GRIDLENS_DEVICE long long clock64() {
  long long ticks;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(ticks) : : "memory");
  return ticks;
}
static GRIDLENS_DEVICE clock_t clock() { return clock64(); }

// Hints to the caches change nothing here.
#define GRIDLENS_LOAD(name)               \
  template <class T>                      \
  GRIDLENS_DEVICE T name(const T* from) { \
    return *from;                         \
  }
#define GRIDLENS_STORE(name)                  \
  template <class T, class U>                 \
  GRIDLENS_DEVICE void name(T* to, U value) { \
    *to = value;                              \
  }
GRIDLENS_LOAD(__ldg)
GRIDLENS_LOAD(__ldca)
GRIDLENS_LOAD(__ldcg)
GRIDLENS_LOAD(__ldcs)
GRIDLENS_LOAD(__ldlu)
GRIDLENS_STORE(__stwb)
GRIDLENS_STORE(__stcg)
GRIDLENS_STORE(__stcs)
GRIDLENS_STORE(__stwt)

GRIDLENS_DEVICE size_t __cvta_generic_to_shared(const void* pointer) {
  unsigned long long offset;
  asm("cvta.to.shared.u64 %0, %1;" : "=l"(offset) : "l"(pointer));
  return (size_t)offset;
}
#define GRIDLENS_IS_IN(name, space)                         \
  GRIDLENS_WITH_OTHERS(unsigned, name(const void* pointer), \
                       "{ .reg .pred p; isspacep." #space " p, %1; selp.u32 %0, 1, 0, p; }", "l"(pointer))
GRIDLENS_IS_IN(__isGlobal, global)
GRIDLENS_IS_IN(__isShared, shared)
GRIDLENS_IS_IN(__isLocal, local)
GRIDLENS_IS_IN(__isConstant, const)
