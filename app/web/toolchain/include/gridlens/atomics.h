#pragma once

#include "../vector_types.h"

// A GPU that runs one kernel at a time does the same in each scope.
#define GRIDLENS_ATOMIC(name, T, body)                     \
  GRIDLENS_DEVICE T name(T* to, T value) { body; }         \
  GRIDLENS_DEVICE T name##_block(T* to, T value) { body; } \
  GRIDLENS_DEVICE T name##_system(T* to, T value) { body; }
#define GRIDLENS_FETCH(name, T, operation) \
  GRIDLENS_ATOMIC(name, T, return __atomic_##operation(to, value, __ATOMIC_RELAXED))
#define GRIDLENS_SWAP(name, T)                                                                    \
  GRIDLENS_DEVICE T name(T* to, T expected, T value) {                                            \
    __atomic_compare_exchange_n(to, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return expected;                                                                              \
  }
#define GRIDLENS_ATOMICS_OF(T)              \
  GRIDLENS_FETCH(atomicAdd, T, fetch_add)   \
  GRIDLENS_FETCH(atomicSub, T, fetch_sub)   \
  GRIDLENS_FETCH(atomicExch, T, exchange_n) \
  GRIDLENS_FETCH(atomicMin, T, fetch_min)   \
  GRIDLENS_FETCH(atomicMax, T, fetch_max)   \
  GRIDLENS_FETCH(atomicAnd, T, fetch_and)   \
  GRIDLENS_FETCH(atomicOr, T, fetch_or)     \
  GRIDLENS_FETCH(atomicXor, T, fetch_xor)   \
  GRIDLENS_SWAP(atomicCAS, T)               \
  GRIDLENS_SWAP(atomicCAS_block, T)         \
  GRIDLENS_SWAP(atomicCAS_system, T)

GRIDLENS_ATOMICS_OF(int)
GRIDLENS_ATOMICS_OF(unsigned)
GRIDLENS_ATOMICS_OF(unsigned long long)
GRIDLENS_FETCH(atomicMin, long long, fetch_min)
GRIDLENS_FETCH(atomicMax, long long, fetch_max)
GRIDLENS_FETCH(atomicAdd, float, fetch_add)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
GRIDLENS_FETCH(atomicAdd, double, fetch_add)
#endif
GRIDLENS_SWAP(atomicCAS, unsigned short)
GRIDLENS_ATOMIC(atomicInc, unsigned, return __nvvm_atom_inc_gen_ui(to, value))
GRIDLENS_ATOMIC(atomicDec, unsigned, return __nvvm_atom_dec_gen_ui(to, value))
GRIDLENS_ATOMIC(atomicExch, float,
                return __builtin_bit_cast(float, atomicExch((int*)to, __builtin_bit_cast(int, value))))
