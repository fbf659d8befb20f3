#pragma once

#include "cuda_runtime.h"

#define GRIDLENS_COMPLEX(Complex, Pair, T, f)                                                                      \
  typedef Pair Complex;                                                                                            \
  GRIDLENS_BOTH Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }                          \
  GRIDLENS_BOTH T cuCreal##f(Complex a) { return a.x; }                                                            \
  GRIDLENS_BOTH T cuCimag##f(Complex a) { return a.y; }                                                            \
  GRIDLENS_BOTH T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                                              \
  GRIDLENS_BOTH Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                                               \
  GRIDLENS_BOTH Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }                         \
  GRIDLENS_BOTH Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }                         \
  GRIDLENS_BOTH Complex cuCmul##f(Complex a, Complex b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  GRIDLENS_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                                          \
    const T size = cuCabs##f(b);                                                                                   \
    return cuCmul##f({a.x / size, a.y / size}, {b.x / size, -b.y / size});                                         \
  }
GRIDLENS_COMPLEX(cuFloatComplex, float2, float, f)
GRIDLENS_COMPLEX(cuDoubleComplex, double2, double, )
#undef GRIDLENS_COMPLEX

typedef cuFloatComplex cuComplex;
GRIDLENS_BOTH cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
