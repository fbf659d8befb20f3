#pragma once

// Marks code that both nvcc and the host compiler build.
#ifdef __CUDACC__
#define GRIDLENS_HD __host__ __device__ __forceinline__
#elif defined(_MSC_VER)
#define GRIDLENS_HD __forceinline
#else
#define GRIDLENS_HD inline __attribute__((always_inline))
#endif
