// The math library, intrinsics, atomics, half and cooperative groups. Digits that depend on the last bit are not printed.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include <cmath>
#include <cstdio>

namespace cg = cooperative_groups;

#define REAL(...) printf(#__VA_ARGS__ " %.4g\n", (double)(__VA_ARGS__));
#define WHOLE(...) printf(#__VA_ARGS__ " %lld\n", (long long)(__VA_ARGS__));
#define OF_ONE(name) REAL(name##f(a)) REAL(name(d)) REAL(name(a))
#define OF_TWO(name) REAL(name##f(b, a)) REAL(name((double)b, d))

__global__ void reals(float a, float b, double d, int n) {
  OF_ONE(exp) OF_ONE(exp2) OF_ONE(exp10) OF_ONE(expm1) OF_ONE(log) OF_ONE(log2) OF_ONE(log10) OF_ONE(log1p) OF_ONE(logb)
  OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan) OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh)
  OF_ONE(asinh) OF_ONE(atanh) OF_ONE(cbrt) OF_ONE(rcbrt) OF_ONE(erf) OF_ONE(erfc) OF_ONE(lgamma) OF_ONE(tgamma) OF_ONE(sqrt)
  OF_ONE(rsqrt) OF_ONE(sinpi) OF_ONE(cospi) OF_ONE(normcdf) OF_ONE(round) OF_ONE(rint) OF_ONE(floor) OF_ONE(ceil)
  OF_TWO(pow) OF_TWO(atan2) OF_TWO(hypot) OF_TWO(fmod) OF_TWO(remainder) OF_TWO(fdim) OF_TWO(fmin) OF_TWO(fmax) OF_TWO(copysign)
  REAL(acoshf(b)) REAL(std::pow(a, n)) REAL(std::abs(-a)) REAL(ldexpf(a, n)) REAL(fmaf(a, b, a)) REAL(CUDART_PI_F)
  REAL(__expf(a)) REAL(__logf(b)) REAL(__sinf(a)) REAL(__cosf(a)) REAL(__powf(b, a)) REAL(__fdividef(a, b)) REAL(__saturatef(b))
  REAL(cuCabsf(cuCdivf(cuCmulf(make_cuComplex(a, b), make_cuComplex(b, 1)), make_cuComplex(2, a))))
  float part;
  int exponent;
  REAL(modff(b, &part)) REAL(part) REAL(frexpf(b, &exponent)) WHOLE(exponent) WHOLE(ilogbf(b)) WHOLE(llrint(d))
  const long long rounded = lroundf(-b);  // the page would spell its name otherwise
  WHOLE(rounded)
  WHOLE(__float_as_int(nextafterf(a, b))) WHOLE(isnan(log(-a))) WHOLE(isinf(log(a - a))) WHOLE(isfinite(d)) WHOLE(signbit(-a))
  WHOLE(__float2int_rd(-b)) WHOLE(__float2uint_ru(b)) WHOLE(__double2ll_rn(d * 1e12)) WHOLE(__float_as_int(__fdiv_rz(a, b)))
  WHOLE(__mul24(n, -n)) WHOLE(__umulhi(~0U, n)) WHOLE(__byte_perm(0x11223344, n, 0x4012)) WHOLE(__funnelshift_r(n, n, 1)) WHOLE(__sad(n, 9, 1))
  WHOLE(__ffsll(1LL << (n + 40))) WHOLE(__dp4a(0x01020304, n, 1)) WHOLE(__hadd(n, 8)) WHOLE(__double2hiint(d))
}

__global__ void halves(half a, half2 pair, half* sum) {
  half b = __float2half(2.7f);
  b *= a;
  REAL(__half2float(b + a)) REAL(__half2float(__hfma(a, b, -a))) REAL(__half2float(hsqrt(b))) WHOLE(a < b) WHOLE(__half_as_ushort(b / a))
  REAL(__high2float(__hmul2(pair, pair))) REAL(__half22float2(pair + __half2half2(a)).x)
  atomicAdd(sum, b);
}

__global__ void together(int* out, unsigned long long* wide, float* real) {
  const int thread = threadIdx.x;
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  int value = cg::reduce(tile, thread, cg::plus<int>()) + cg::inclusive_scan(tile, 1) + tile.shfl_down(thread, 3) + tile.ballot(thread % 3);
  value += tile.meta_group_rank() + __shfl_up_sync(~0U, 0.5 * thread, 2, 8) + __any_sync(~0U, thread == 40) + __match_any_sync(~0U, thread / 5) % 1000;
  value += __syncthreads_count(thread % 2) + __syncthreads_or(thread == 3) + __reduce_max_sync(~0U, thread);
  const cg::coalesced_group odd = cg::binary_partition(cg::tiled_partition<32>(block), thread % 2);
  value += odd.thread_rank() + odd.shfl(thread, 2) + cg::reduce(odd, thread, cg::greater<int>());
  block.sync();
  atomicAdd(out, value * (thread + 1));
  atomicSub(out + 1, thread);
  atomicMin(out + 2, -thread);
  atomicInc((unsigned*)out + 3, 9);
  atomicXor(out + 4, value);
  if (thread == 0) atomicCAS(out + 5, 0, 77), atomicExch(real + 1, 1.5f);
  atomicAdd(wide, 1ULL << 33);
  atomicAdd(real, 0.25f);
}

int main() {
  reals<<<1, 1>>>(0.7f, 3.25f, 0.3, 3);
  half* sum;
  int* out;
  unsigned long long* wide;
  float* real;
  cudaMallocManaged(&sum, sizeof *sum);
  cudaMallocManaged(&out, 6 * sizeof *out);
  cudaMallocManaged(&wide, sizeof *wide);
  cudaMallocManaged(&real, 2 * sizeof *real);
  *sum = __float2half(1e-6f);
  halves<<<1, 1>>>(__float2half(0.1f), __floats2half2_rn(1.5f, -300.3f), sum);
  together<<<1, 64>>>(out, wide, real);
  cudaDeviceSynchronize();
  printf("%.9g %d %d %d %d %d %d %llu %g %g\n", __half2float(*sum), out[0], out[1], out[2], out[3], out[4], out[5], *wide, real[0], real[1]);
}
