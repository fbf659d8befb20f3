// The kernels on which the model's form was tried out. None of its constants comes from them.

#include "judge.cuh"

__global__ void copyStrided(const float* in, float* out, int stride) {
  const int i = globalX() * stride;
  out[i] = in[i];
}
__global__ void readStrided(const float* in, float* out, int stride) { out[globalX()] = in[globalX() * stride]; }
__global__ void gather(const float* in, const int* index, float* out) { out[globalX()] = in[index[globalX()]]; }
__global__ void copyVectors(const float4* in, float4* out) { out[globalX()] = in[globalX()]; }

void copies() {
  Array<float> in(32 * kMega), out(32 * kMega);
  Array<int> index(kMega, 32 * kMega), near(kMega, 1024);
  JUDGE("stride/1", copyStrided<<<4096, 256>>>(in, out, 1));
  JUDGE("stride/2", copyStrided<<<4096, 256>>>(in, out, 2));
  JUDGE("stride/4", copyStrided<<<4096, 256>>>(in, out, 4));
  JUDGE("stride/8", copyStrided<<<4096, 256>>>(in, out, 8));
  JUDGE("stride/32", copyStrided<<<4096, 256>>>(in, out, 32));
  JUDGE("gather/stride_3", readStrided<<<4096, 256>>>(in, out, 3));
  JUDGE("gather/stride_16", readStrided<<<4096, 256>>>(in, out, 16));
  JUDGE("gather/random", gather<<<4096, 256>>>(in, index, out));
  JUDGE("gather/small_table", gather<<<4096, 256>>>(in, near, out));
  JUDGE("block_size/8", copyStrided<<<kMega / 2, 8>>>(in, out, 1));
  JUDGE("block_size/32", copyStrided<<<kMega / 8, 32>>>(in, out, 1));
  JUDGE("block_size/256", copyStrided<<<kMega / 64, 256>>>(in, out, 1));
  JUDGE("block_size/1024", copyStrided<<<kMega / 256, 1024>>>(in, out, 1));
  JUDGE("large_copy/floats", copyStrided<<<kMega / 16, 256>>>(in, out, 1));
  JUDGE("large_copy/vectors", copyVectors<<<kMega / 64, 256>>>((float4*)in.data, (float4*)out.data));
}

__global__ void saxpyLoop(float a, const float* x, float* y, int n) {
  for (int i = globalX(); i < n; i += gridDim.x * blockDim.x) y[i] += a * x[i];
}
__global__ void saxpyChunks(float a, const float* x, float* y, int each) {
  for (int i = globalX() * each; i < (globalX() + 1) * each; ++i) y[i] += a * x[i];
}

void fewBlocks() {
  const int n = 2 * kMega;
  Array<float> x(n), y(n);
  JUDGE("few_blocks/1x256", saxpyLoop<<<1, 256>>>(2, x, y, n));
  JUDGE("few_blocks/8x256", saxpyLoop<<<8, 256>>>(2, x, y, n));
  JUDGE("few_blocks/132x32", saxpyLoop<<<132, 32>>>(2, x, y, n));
  JUDGE("few_blocks/132x256", saxpyLoop<<<132, 256>>>(2, x, y, n));
  JUDGE("few_blocks/1024x256", saxpyLoop<<<1024, 256>>>(2, x, y, n));
  JUDGE("few_blocks/chunks", saxpyChunks<<<256, 256>>>(2, x, y, 32));
}

__global__ void transposeByRows(const float* in, float* out, int n) { out[globalX() * n + globalY()] = in[globalY() * n + globalX()]; }
__global__ void transposeByColumns(const float* in, float* out, int n) { out[globalY() * n + globalX()] = in[globalX() * n + globalY()]; }
template <int kPad, int kRows>
__global__ void transposeTiled(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + kPad];
  for (int j = 0; j < 32; j += kRows)
    tile[threadIdx.y + j][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y + j) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int j = 0; j < 32; j += kRows)
    out[(blockIdx.x * 32 + threadIdx.y + j) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y + j];
}

void transposes() {
  const int n = 2048;
  Array<float> in(n * n), out(n * n);
  JUDGE("transpose/scattered_stores", transposeByRows<<<dim3(64, 256), dim3(32, 8)>>>(in, out, n));
  JUDGE("transpose/scattered_loads", transposeByColumns<<<dim3(64, 256), dim3(32, 8)>>>(in, out, n));
  JUDGE("transpose/naive_16x16", transposeByRows<<<dim3(128, 128), dim3(16, 16)>>>(in, out, n));
  JUDGE("transpose/tiled", transposeTiled<0, 8><<<dim3(64, 64), dim3(32, 8)>>>(in, out, n));
  JUDGE("transpose/padded", transposeTiled<1, 8><<<dim3(64, 64), dim3(32, 8)>>>(in, out, n));
  JUDGE("transpose/padded_32x32", transposeTiled<1, 32><<<dim3(64, 64), dim3(32, 32)>>>(in, out, n));
}

template <class T, bool kSwapped>
__global__ void multiplyNaive(const T* a, const T* b, T* c, int n) {
  const int row = kSwapped ? globalX() : globalY(), column = kSwapped ? globalY() : globalX();
  T sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
template <int kTile>
__global__ void multiplyTiled(const float* a, const float* b, float* c, int n) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  float sum = 0;
  for (int t = 0; t < n; t += kTile) {
    left[threadIdx.y][threadIdx.x] = a[globalY() * n + t + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(t + threadIdx.y) * n + globalX()];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[globalY() * n + globalX()] = sum;
}
__global__ void multiplyInRegisters(const float* a, const float* b, float* c, int n) {
  __shared__ float left[64][16], right[16][64];
  float sums[4][4] = {};
  for (int t = 0; t < n; t += 16) {
    for (int i = 0; i < 4; ++i) {
      left[threadIdx.y * 4 + i][threadIdx.x] = a[(blockIdx.y * 64 + threadIdx.y * 4 + i) * n + t + threadIdx.x];
      right[threadIdx.y][threadIdx.x + 16 * i] = b[(t + threadIdx.y) * n + blockIdx.x * 64 + threadIdx.x + 16 * i];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) sums[i][j] += left[threadIdx.y * 4 + i][k] * right[k][threadIdx.x * 4 + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) c[(globalY() * 4 + i) * n + globalX() * 4 + j] = sums[i][j];
}
__global__ void rowByThread(const float* a, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[globalX() * n + k] * x[k];
  y[globalX()] = sum;
}
__global__ void columnByThread(const float* a, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[k * n + globalX()] * x[k];
  y[globalX()] = sum;
}
__device__ float sumOfWarp(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
  return value;
}
__global__ void rowByWarp(const float* a, const float* x, float* y, int n) {
  float sum = 0;
  for (int k = threadIdx.x % 32; k < n; k += 32) sum += a[globalX() / 32 * n + k] * x[k];
  sum = sumOfWarp(sum);
  if (threadIdx.x % 32 == 0) y[globalX() / 32] = sum;
}

void products() {
  const int n = 512;
  Array<float> a(4 * kMega), b(n * n), c(n * n);
  Array<double> wideA(n * n), wideB(n * n), wideC(n * n);
  JUDGE("product/naive", multiplyNaive<float, false><<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, n));
  JUDGE("product/uncoalesced", multiplyNaive<float, true><<<dim3(16, 16), dim3(32, 32)>>>(a, b, c, n));
  JUDGE("product/double", multiplyNaive<double, false><<<dim3(32, 32), dim3(16, 16)>>>(wideA, wideB, wideC, n));
  JUDGE("product/tiled_8", multiplyTiled<8><<<dim3(64, 64), dim3(8, 8)>>>(a, b, c, n));
  JUDGE("product/tiled_16", multiplyTiled<16><<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, n));
  JUDGE("product/tiled_32", multiplyTiled<32><<<dim3(16, 16), dim3(32, 32)>>>(a, b, c, n));
  JUDGE("product/registers", multiplyInRegisters<<<dim3(8, 8), dim3(16, 16)>>>(a, b, c, n));
  JUDGE("matrix_vector/thread_rows", rowByThread<<<8, 256>>>(a, b, c, 2048));
  JUDGE("matrix_vector/thread_columns", columnByThread<<<8, 256>>>(a, b, c, 2048));
  JUDGE("matrix_vector/warp_rows", rowByWarp<<<256, 256>>>(a, b, c, 2048));
}

enum Tree { modulo, strided, sequential };
template <Tree kTree>
__global__ void sumInTree(const float* in, float* out) {
  __shared__ float part[256];
  const unsigned t = threadIdx.x;
  part[t] = in[globalX()];
  __syncthreads();
  for (unsigned s = kTree == sequential ? blockDim.x / 2 : 1; s > 0 && s < blockDim.x; s = kTree == sequential ? s / 2 : s * 2) {
    if (kTree == modulo && t % (2 * s) == 0) part[t] += part[t + s];
    if (kTree == strided && 2 * s * t < blockDim.x) part[2 * s * t] += part[2 * s * t + s];
    if (kTree == sequential && t < s) part[t] += part[t + s];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}
__global__ void sumByShuffles(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = globalX(); i < n; i += gridDim.x * blockDim.x) sum += in[i];
  sum = sumOfWarp(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
template <class T>
__global__ void sumByAtomics(const T* in, T* out) { atomicAdd(out, in[globalX()]); }

void reductions() {
  const int n = 2 * kMega;
  Array<float> in(n, 4), out(n);
  Array<int> whole(n, 4), total(1);
  JUDGE("sum/modulo", sumInTree<modulo><<<n / 256, 256>>>(in, out));
  JUDGE("sum/strided", sumInTree<strided><<<n / 256, 256>>>(in, out));
  JUDGE("sum/sequential", sumInTree<sequential><<<n / 256, 256>>>(in, out));
  JUDGE("sum/warp_atomics", sumByShuffles<<<n / 256, 256>>>(in, out, n));
  JUDGE("sum/loop_and_shuffles", sumByShuffles<<<264, 256>>>(in, out, n));
  JUDGE("sum/float_atomics", sumByAtomics<float><<<n / 256, 256>>>(in, out));
  JUDGE("sum/int_atomics", sumByAtomics<int><<<n / 256, 256>>>(whole, total));
}

__global__ void countInGlobal(const int* in, unsigned* bins, int mask) { atomicAdd(&bins[in[globalX()] & mask], 1); }
template <class T>
__global__ void countInShared(const int* in, T* bins, int mask, int n, T weight) {
  __shared__ T own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = globalX(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[in[i] & mask], weight);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

void histograms() {
  const int n = 2 * kMega;
  Array<int> in(n, 65536);
  Array<unsigned> bins(65536);
  Array<float> weights(256);
  JUDGE("histogram/global_1", countInGlobal<<<n / 256, 256>>>(in, bins, 0));
  JUDGE("histogram/global_16", countInGlobal<<<n / 256, 256>>>(in, bins, 15));
  JUDGE("histogram/global_256", countInGlobal<<<n / 256, 256>>>(in, bins, 255));
  JUDGE("histogram/global_4096", countInGlobal<<<n / 256, 256>>>(in, bins, 4095));
  JUDGE("histogram/global_65536", countInGlobal<<<n / 256, 256>>>(in, bins, 65535));
  JUDGE("histogram/shared_1", countInShared<unsigned><<<264, 256>>>(in, bins, 0, n, 2));
  JUDGE("histogram/shared_256", countInShared<unsigned><<<264, 256>>>(in, bins, 255, n, 2));
  JUDGE("histogram/shared_many_blocks", countInShared<unsigned><<<n / 256, 256>>>(in, bins, 255, n, 2));
  JUDGE("histogram/shared_float_4", countInShared<float><<<264, 256>>>(in, weights, 3, n, 2));
  JUDGE("histogram/shared_float_256", countInShared<float><<<264, 256>>>(in, weights, 255, n, 2));
}

__constant__ float filter[49];
template <bool kSwapped>
__global__ void fivePoints(const float* in, float* out, int n) {
  const int x = kSwapped ? globalY() : globalX(), y = kSwapped ? globalX() : globalY(), i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}
__global__ void blurFromGlobal(const float* in, const float* weights, float* out, int n, int radius) {
  float sum = 0;
  for (int j = -radius; j <= radius; ++j)
    for (int i = -radius; i <= radius; ++i) {
      const int x = globalX() + i, y = globalY() + j;
      if (x >= 0 && y >= 0 && x < n && y < n) sum += in[y * n + x] * weights[(j + radius) * 7 + i + radius];
    }
  out[globalY() * n + globalX()] = sum;
}
__global__ void blurFromTile(const float* in, float* out, int n) {
  __shared__ float tile[22][22];
  for (int k = threadIdx.y * 16 + threadIdx.x; k < 22 * 22; k += 256) {
    const int x = blockIdx.x * 16 + k % 22 - 3, y = blockIdx.y * 16 + k / 22 - 3;
    tile[k / 22][k % 22] = x >= 0 && y >= 0 && x < n && y < n ? in[y * n + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 7; ++j)
    for (int i = 0; i < 7; ++i) sum += tile[threadIdx.y + j][threadIdx.x + i] * filter[j * 7 + i];
  out[globalY() * n + globalX()] = sum;
}

void stencils() {
  Array<float> in(4 * kMega), out(4 * kMega), weights(49);
  JUDGE("five_points/32x8", fivePoints<false><<<dim3(64, 256), dim3(32, 8)>>>(in, out, 2048));
  JUDGE("five_points/4x64", fivePoints<false><<<dim3(512, 32), dim3(4, 64)>>>(in, out, 2048));
  JUDGE("five_points/swapped", fivePoints<true><<<dim3(64, 256), dim3(32, 8)>>>(in, out, 2048));
  JUDGE("blur/global", blurFromGlobal<<<dim3(64, 64), dim3(16, 16)>>>(in, weights, out, 1024, 3));
  JUDGE("blur/tile", blurFromTile<<<dim3(64, 64), dim3(16, 16)>>>(in, out, 1024));
}

__global__ void twoWays(float* out, int shift, int turns) {
  float x = threadIdx.x;
  if (threadIdx.x >> shift & 1) {
    for (int i = 0; i < turns; ++i) x = x * 0.5f + 1;
  } else {
    for (int i = 0; i < turns; ++i) x = x * x * 1e-4f - 2;
  }
  out[globalX()] = x;
}
__global__ void unevenLoops(float* out, int mask, int shift) {
  float x = threadIdx.x;
  for (int i = 0; i < (globalX() >> shift & mask) * 16; ++i) x = x * 0.5f + 1;
  out[globalX()] = x;
}
template <class T>
__global__ void mandelbrot(int* out, int n) {
  const T cx = T(3) * globalX() / n - 2, cy = T(3) * globalY() / n - T(1.5);
  T x = 0, y = 0;
  int i = 0;
  for (; i < 256 && x * x + y * y < 4; ++i) {
    const T next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  out[globalY() * n + globalX()] = i;
}

void divergence() {
  Array<float> out(kMega);
  Array<int> picture(kMega);
  JUDGE("branch/by_lane", twoWays<<<2048, 256>>>(out, 0, 400));
  JUDGE("branch/by_warp", twoWays<<<2048, 256>>>(out, 5, 400));
  JUDGE("loops/by_lane", unevenLoops<<<2048, 256>>>(out, 31, 0));
  JUDGE("loops/by_block", unevenLoops<<<2048, 256>>>(out, 31, 8));
  JUDGE("mandelbrot/float", mandelbrot<float><<<dim3(48, 48), dim3(16, 16)>>>(picture, 768));
  JUDGE("mandelbrot/double", mandelbrot<double><<<dim3(48, 48), dim3(16, 16)>>>(picture, 768));
}

template <class T, class Step>
__global__ void iterate(T* out, T seed, int turns, Step step) {
  T x = seed + threadIdx.x % 7;
  for (int i = 0; i < turns; ++i) x = step(x, seed);
  out[globalX()] = x;
}
#define STEP(Name, T, ...) struct Name { __device__ T operator()(T x, T y) const { return __VA_ARGS__; } }
STEP(Sine, float, sinf(x) + y);
STEP(FastSine, float, __sinf(x) + y);
STEP(DoubleSine, double, sin(x) + y);
STEP(Power, float, powf(x, 0.3f) + y);
STEP(FastPower, float, __powf(x, 0.3f) + y);
STEP(Root, float, 1 / sqrtf(x) + y);
STEP(FastRoot, float, rsqrtf(x) + y);
STEP(Remainder, unsigned, (x * 1103515245 + 12345) % y);
STEP(Mask, unsigned, (x * 1103515245 + 12345) >> 7 & y);

void arithmetic() {
  Array<float> out(kMega);
  Array<double> wide(kMega);
  Array<unsigned> whole(kMega);
  JUDGE("sine/exact", iterate<float><<<1024, 256>>>(out, 1, 48, Sine()));
  JUDGE("sine/fast", iterate<float><<<1024, 256>>>(out, 1, 48, FastSine()));
  JUDGE("sine/double", iterate<double><<<1024, 256>>>(wide, 1, 48, DoubleSine()));
  JUDGE("power/exact", iterate<float><<<1024, 256>>>(out, 1, 24, Power()));
  JUDGE("power/fast", iterate<float><<<1024, 256>>>(out, 1, 24, FastPower()));
  JUDGE("root/exact", iterate<float><<<1024, 256>>>(out, 1, 64, Root()));
  JUDGE("root/fast", iterate<float><<<1024, 256>>>(out, 1, 64, FastRoot()));
  JUDGE("integers/remainder", iterate<unsigned><<<1024, 256>>>(whole, 1021, 128, Remainder()));
  JUDGE("integers/mask", iterate<unsigned><<<1024, 256>>>(whole, 1023, 128, Mask()));
}

__global__ void readBanks(float* out, int stride, int turns) {
  __shared__ float words[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) words[i] = i;
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < turns; ++i) sum += words[(threadIdx.x * stride + i) % 2048];
  out[globalX()] = sum;
}

void banks() {
  Array<float> out(kMega);
  JUDGE("banks/1", readBanks<<<1024, 256>>>(out, 1, 128));
  JUDGE("banks/4", readBanks<<<1024, 256>>>(out, 4, 128));
  JUDGE("banks/32", readBanks<<<1024, 256>>>(out, 32, 128));
}

int main(int count, char** words) {
  if (count > 1) launchesInBatch = std::atoi(words[1]);
  for (auto family : {copies, fewBlocks, transposes, products, reductions, histograms, stencils, divergence, arithmetic, banks})
    family();
}
