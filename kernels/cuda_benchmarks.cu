// Micro-benchmarks: each keeps one part of the GPU busy, or waits for it. The last parameter is the turns of its loop.

#include <mma.h>

#include "kernels/cuda_benchmarks.h"

namespace gridlens {
namespace {

__device__ unsigned threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned threadCount() { return gridDim.x * blockDim.x; }

// No benchmark gives this value, but the compiler cannot know that.
template <class T>
__device__ void keep(T value, void* sink) {
  if (value == static_cast<T>(98765)) *static_cast<T*>(sink) = value;
}

template <class Step>
__device__ void repeat(int turns, Step step) {
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (int i = 0; i < kStepsPerTurn; ++i) step(turn, i);
  }
}

template <class T, int kChains, class Step>
__device__ void runChains(void* sink, int turns, Step step) {
  T x[kChains], y[kChains];
  for (int i = 0; i < kChains; ++i) {
    x[i] = static_cast<T>(threadIdx.x + i + 3);
    y[i] = static_cast<T>(threadIdx.x + i + turns + 100000);
  }
  repeat(turns, [&](int, int) {
    for (int i = 0; i < kChains; ++i) step(x[i], y[i]);
  });
  for (int i = 0; i < kChains; ++i) keep(x[i], sink);
}

__device__ float roughPower(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

}  // namespace

// The names are those of WorkKind.
#define GRIDLENS_CHAINS(kind, T, ...)                                                       \
  extern "C" __global__ void rate_##kind(void* sink, int turns) {                           \
    runChains<T, kRateChains>(sink, turns, [](T& x, [[maybe_unused]] T& y) { __VA_ARGS__; }); \
  }                                                                                         \
  extern "C" __global__ void latency_##kind(void* sink, int turns) {                        \
    runChains<T, 1>(sink, turns, [](T& x, [[maybe_unused]] T& y) { __VA_ARGS__; });           \
  }
GRIDLENS_CHAINS(single, float, x = fmaf(x, x, 0.25F))
GRIDLENS_CHAINS(doublePrecision, double, x = fma(x, x, 0.25))
GRIDLENS_CHAINS(sum, unsigned, x += y; y += x)
GRIDLENS_CHAINS(logic, unsigned, x = __funnelshift_l(x, y, x))
GRIDLENS_CHAINS(product, unsigned, x = x * x + y)
GRIDLENS_CHAINS(special, float, x = roughPower(-x))
GRIDLENS_CHAINS(conversion, float, x = __int_as_float(__float2int_rn(x)))
GRIDLENS_CHAINS(quotient, float, x = y / x)
GRIDLENS_CHAINS(root, float, x = sqrtf(x))
GRIDLENS_CHAINS(doubleQuotient, double, x = y / x)
GRIDLENS_CHAINS(intQuotient, int, x = y / x)
GRIDLENS_CHAINS(longQuotient, unsigned long long, x = y / x)
GRIDLENS_CHAINS(library, float, x = logf(expf(sinf(x))))
GRIDLENS_CHAINS(shuffle, unsigned, x = __shfl_sync(~0U, x, x))
GRIDLENS_CHAINS(barrier, int, __syncthreads())
#undef GRIDLENS_CHAINS

// An addition, a comparison and a branch.
extern "C" __global__ void bareLoop(void* sink, int turns) {
  int i = static_cast<int>(threadIdx.z);
#pragma unroll 1
  for (; i < turns * kStepsPerTurn; ++i) asm volatile("");
  keep(i, sink);
}

extern "C" __global__ void tensorProducts([[maybe_unused]] float* sink, [[maybe_unused]] int turns) {
#if __CUDA_ARCH__ >= 700
  namespace wmma = nvcuda::wmma;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
  wmma::fill_fragment(a, __float2half(static_cast<float>(turns % 3)));
  wmma::fill_fragment(b, __float2half(1));
  wmma::fill_fragment(c, 0);
  repeat(turns, [&](int, int) { wmma::mma_sync(c, a, b, c); });
  for (int i = 0; i < c.num_elements; ++i) keep(c.x[i], sink);
#endif
}

extern "C" __global__ void doNothing(int /*unused*/) {}

extern "C" __global__ void countCycles(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

extern "C" __global__ void copyVectors(const float4* in, float4* out) { out[threadNumber()] = in[threadNumber()]; }

// These go `turns` times over `count` vectors, or words that lie `stride` apart. The loads pass L1 by.
extern "C" __global__ void loadVectors(float4* data, unsigned count, int turns) {
  float sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll 4
    for (unsigned i = threadNumber(); i < count; i += threadCount()) {
      const float4 value = __ldcg(data + i);
      sum += value.x + value.y + value.z + value.w;
    }
  }
  keep(sum, data);
}

extern "C" __global__ void loadWords(float* data, unsigned count, unsigned stride, int turns) {
  float sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll 4
    for (unsigned i = threadNumber(); i < count; i += threadCount()) sum += __ldcg(data + i * stride);
  }
  keep(sum, data);
}

extern "C" __global__ void storeWords(float* data, unsigned count, unsigned stride, int turns) {
  for (int turn = 0; turn < turns; ++turn) {
    for (unsigned i = threadNumber(); i < count; i += threadCount()) __stcg(data + i * stride, 0.0F);
  }
}

// Thread t adds to word t * stride & mask.
extern "C" __global__ void addInGlobal(float* data, unsigned stride, unsigned mask, int turns) {
  for (int turn = 0; turn < turns; ++turn) atomicAdd(data + (threadNumber() * stride & mask), 0.0F);
}

// The compiler must not see that all lanes have one address, or it would join them.
extern "C" __global__ void addToInteger(unsigned* data, unsigned mask, int turns) {
  for (int turn = 0; turn < turns; ++turn) atomicAdd(data + (threadNumber() & mask), mask);
}

extern "C" __global__ void loadFromL1(float* data, unsigned stride, int turns) {
  float sum = 0;
  const float* own = data + threadIdx.x % 32 * stride;
  repeat(turns, [&](int turn, int i) { sum += __ldca(own + (turn % 2 + i) * 32); });
  keep(sum, data);
}

// A ring through `count` lines. The word after the first pointer remembers where the last chase has ended.
extern "C" __global__ void linkLines(void** data, unsigned count) {
  constexpr unsigned kPointersPerLine = 16;
  for (unsigned i = threadNumber(); i < count; i += threadCount())
    data[i * kPointersPerLine] = data + (i + 1) % count * kPointersPerLine;
  if (threadNumber() == 0) data[1] = data;
}

extern "C" __global__ void chase(unsigned long long* data, int turns) {
  unsigned long long at = data[1];
  repeat(turns, [&](int, int) { at = __ldca(reinterpret_cast<const unsigned long long*>(at)); });
  data[1] = at;
}

#define GRIDLENS_IN_SHARED(name, ...)                                       \
  extern "C" __global__ void name(void* sink, int turns) {                  \
    __shared__ __align__(16) unsigned words[1024];                          \
    for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x) words[i] = turns < 0; \
    __syncthreads();                                                        \
    unsigned x = 0;                                                         \
    repeat(turns, [&]([[maybe_unused]] int turn, [[maybe_unused]] int i) { __VA_ARGS__; }); \
    __syncthreads();                                                        \
    keep(x + words[threadIdx.x], sink);                                     \
  }
GRIDLENS_IN_SHARED(loadShared, x += words[threadIdx.x + (turn % 2 + i) * 32])
GRIDLENS_IN_SHARED(loadSharedVector, const uint4 v = reinterpret_cast<uint4*>(words)[threadIdx.x / 32 + turn % 2 + i];
                   x += (v.x ^ v.y) + (v.z ^ v.w))
GRIDLENS_IN_SHARED(chaseShared, x = *reinterpret_cast<unsigned*>(reinterpret_cast<char*>(words) + x))
GRIDLENS_IN_SHARED(addInShared, atomicAdd(&words[threadIdx.x / 4], static_cast<unsigned>(turns)))
GRIDLENS_IN_SHARED(addFloatsInShared, atomicAdd(reinterpret_cast<float*>(&words[threadIdx.x]), 1.0F))
GRIDLENS_IN_SHARED(addToSharedFloat, atomicAdd(reinterpret_cast<float*>(words), 1.0F))
#undef GRIDLENS_IN_SHARED

}  // namespace gridlens
