#pragma once

// CUDA's keywords and vector types.

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, section("gridlens_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define GRIDLENS_BOTH __host__ __device__ __forceinline__
#define GRIDLENS_DEVICE __device__ __forceinline__

#define GRIDLENS_VECTORS(name, T)                                                 \
  struct name##1 { T x; };                                                        \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                  \
  struct __align__(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; }; \
  GRIDLENS_BOTH name##1 make_##name##1(T x) { return {x}; }                       \
  GRIDLENS_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }               \
  GRIDLENS_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }       \
  GRIDLENS_BOTH name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

GRIDLENS_VECTORS(char, signed char)
GRIDLENS_VECTORS(uchar, unsigned char)
GRIDLENS_VECTORS(short, short)
GRIDLENS_VECTORS(ushort, unsigned short)
GRIDLENS_VECTORS(int, int)
GRIDLENS_VECTORS(uint, unsigned)
GRIDLENS_VECTORS(long, long long)
GRIDLENS_VECTORS(ulong, unsigned long long)
GRIDLENS_VECTORS(longlong, long long)
GRIDLENS_VECTORS(ulonglong, unsigned long long)
GRIDLENS_VECTORS(float, float)
GRIDLENS_VECTORS(double, double)
#undef GRIDLENS_VECTORS

struct dim3 {
  unsigned x, y, z;

  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
