// Kernels that were first timed when the model was finished. Neither its form nor its constants come from them.

#include "judge.cuh"

struct Particle {
  float x, y, z, mass, vx, vy, vz, charge;
};
__global__ void moveStructs(Particle* all) { all[globalX()].x += all[globalX()].vx; }
__global__ void moveArrays(float* x, const float* vx) { x[globalX()] += vx[globalX()]; }
__global__ void addShifted(const double* a, const double* b, double* c, int shift, int stride) {
  const int i = globalX() * stride + shift;
  c[i] = a[i] + b[i];
}
__global__ void scatter(const int* index, float* out) { out[index[globalX()]] = 1; }
__global__ void greyByBytes(const unsigned char* rgb, unsigned char* grey) {
  const int i = globalX();
  grey[i] = 0.21f * rgb[3 * i] + 0.71f * rgb[3 * i + 1] + 0.07f * rgb[3 * i + 2];
}
__global__ void greyByWords(const uchar4* rgb, uchar4* grey) {
  const uchar4 a = rgb[3 * globalX()], b = rgb[3 * globalX() + 1], c = rgb[3 * globalX() + 2];
  const auto mix = [](int r, int g, int b) { return static_cast<unsigned char>((54 * r + 183 * g + 19 * b) >> 8); };
  grey[globalX()] = {mix(a.x, a.y, a.z), mix(a.w, b.x, b.y), mix(b.z, b.w, c.x), mix(c.y, c.z, c.w)};
}

void layouts() {
  Array<float> particles(8 * 3 * kMega);
  Array<float> x(16 * kMega), vx(3 * kMega);
  JUDGE("particles/structs", moveStructs<<<3 * 2048, 512>>>((Particle*)particles.data));
  JUDGE("particles/arrays", moveArrays<<<3 * 2048, 512>>>(x, vx));
  Array<double> a(8 * kMega), b(8 * kMega), c(8 * kMega);
  JUDGE("add/aligned", addShifted<<<4096, 128>>>(a, b, c, 0, 1));
  JUDGE("add/shifted", addShifted<<<4096, 128>>>(a, b, c, 3, 1));
  JUDGE("add/stride_5", addShifted<<<4096, 128>>>(a, b, c, 0, 5));
  JUDGE("add/stride_16", addShifted<<<4096, 128>>>(a, b, c, 0, 16));
  JUDGE("add/blocks_of_16", addShifted<<<32768, 16>>>(a, b, c, 0, 1));
  JUDGE("add/blocks_of_1", addShifted<<<524288, 1>>>(a, b, c, 0, 1));
  Array<int> near(2 * kMega, kMega), far(2 * kMega, 16 * kMega);
  JUDGE("scatter/within_l2", scatter<<<8192, 256>>>(near, x));
  JUDGE("scatter/beyond_l2", scatter<<<8192, 256>>>(far, x));
  Array<unsigned char> rgb(24 * kMega), grey(8 * kMega);
  JUDGE("grey/bytes", greyByBytes<<<32768, 256>>>(rgb, grey));
  JUDGE("grey/words", greyByWords<<<8192, 256>>>((uchar4*)rgb.data, (uchar4*)grey.data));
}

__global__ void turnDirectly(const double* in, double* out, int width, int height) {
  out[globalX() * height + globalY()] = in[globalY() * width + globalX()];
}
template <int kPad>
__global__ void turnInTile(const double* in, double* out, int width, int height) {
  __shared__ double tile[16][16 + kPad];
  tile[threadIdx.y][threadIdx.x] = in[globalY() * width + globalX()];
  __syncthreads();
  out[(blockIdx.x * 16 + threadIdx.y) * height + blockIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void transposes() {
  Array<double> in(3072 * 2048), out(3072 * 2048);
  JUDGE("turn/rows_of_256", turnDirectly<<<dim3(12, 2048), dim3(256, 1)>>>(in, out, 3072, 2048));
  JUDGE("turn/8x32", turnDirectly<<<dim3(384, 64), dim3(8, 32)>>>(in, out, 3072, 2048));
  JUDGE("turn/tile", turnInTile<0><<<dim3(192, 128), dim3(16, 16)>>>(in, out, 3072, 2048));
  JUDGE("turn/padded", turnInTile<1><<<dim3(192, 128), dim3(16, 16)>>>(in, out, 3072, 2048));
}

__global__ void addIntoOutput(const float* a, const float* b, float* c, int n) {
  c[globalY() * n + globalX()] = 0;
  for (int k = 0; k < n; ++k) c[globalY() * n + globalX()] += a[globalY() * n + k] * b[k * n + globalX()];
}
__global__ void withTransposed(const float* a, const float* b, float* c, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[globalY() * n + k] * b[globalX() * n + k];
  c[globalY() * n + globalX()] = sum;
}
__global__ void wholeRows(const float* a, const float* b, float* c, int n) {
  for (int column = blockIdx.y * 48; column < blockIdx.y * 48 + 48; ++column) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[globalX() * n + k] * b[k * n + column];
    c[globalX() * n + column] = sum;
  }
}
template <bool kConflicts, int kEach>
__global__ void coarseTiles(const float* a, const float* b, float* c, int n) {
  __shared__ float left[32][32], right[32][32];
  float sums[kEach] = {};
  const int x = threadIdx.x, top = blockIdx.y * 32;
  for (int t = 0; t < n; t += 32) {
    for (int i = 0, y = threadIdx.y * kEach; i < kEach; ++i, ++y) {
      left[y][x] = a[(top + y) * n + t + x];
      (kConflicts ? right[x][y] : right[y][x]) = b[(t + y) * n + globalX()];
    }
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      for (int i = 0; i < kEach; ++i) sums[i] += left[threadIdx.y * kEach + i][k] * (kConflicts ? right[x][k] : right[k][x]);
    __syncthreads();
  }
  for (int i = 0; i < kEach; ++i) c[(top + threadIdx.y * kEach + i) * n + globalX()] = sums[i];
}

void products() {
  const int n = 384;
  Array<float> a(n * n), b(n * n), c(n * n);
  JUDGE("product/into_output", addIntoOutput<<<dim3(12, 48), dim3(32, 8)>>>(a, b, c, n));
  JUDGE("product/transposed_b", withTransposed<<<dim3(24, 24), dim3(16, 16)>>>(a, b, c, n));
  JUDGE("product/whole_rows", wholeRows<<<dim3(6, 8), 64>>>(a, b, c, n));
  JUDGE("product/conflicts", coarseTiles<true, 1><<<dim3(12, 12), dim3(32, 32)>>>(a, b, c, n));
  JUDGE("product/one_each", coarseTiles<false, 1><<<dim3(12, 12), dim3(32, 32)>>>(a, b, c, n));
  JUDGE("product/four_each", coarseTiles<false, 4><<<dim3(12, 12), dim3(32, 8)>>>(a, b, c, n));
}

__global__ void dotByOneThread(const float* a, const float* b, float* out) {
  __shared__ float part[512];
  part[threadIdx.x] = a[globalX()] * b[globalX()];
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (int i = 0; i < blockDim.x; ++i) sum += part[i];
  atomicAdd(out, sum);
}
__global__ void dotInGlobal(float* a, const float* b, float* out) {
  a[globalX()] *= b[globalX()];
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    __syncthreads();
    if (threadIdx.x < s) a[globalX()] += a[globalX() + s];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = a[globalX()];
}
__global__ void dotBySharedAtomics(const float* a, const float* b, float* out) {
  __shared__ float sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, a[globalX()] * b[globalX()]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, sum);
}
__global__ void dotCoarse(const float* a, const float* b, float* out, int n) {
  __shared__ float part[1024];
  float sum = 0;
  for (int i = globalX(); i < n; i += gridDim.x * blockDim.x) sum += a[i] * b[i];
  part[threadIdx.x] = sum;
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    __syncthreads();
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}
__global__ void scanByDoubling(const int* in, int* out) {
  __shared__ int part[1024];
  part[threadIdx.x] = in[globalX()];
  for (int s = 1; s < blockDim.x; s *= 2) {
    __syncthreads();
    const int left = threadIdx.x >= s ? part[threadIdx.x - s] : 0;
    __syncthreads();
    part[threadIdx.x] += left;
  }
  out[globalX()] = part[threadIdx.x];
}
__device__ int scanOfWarp(int value) {
  for (int s = 1; s < 32; s *= 2) {
    const int left = __shfl_up_sync(~0U, value, s);
    if (threadIdx.x % 32 >= s) value += left;
  }
  return value;
}
__global__ void scanByShuffles(const int* in, int* out) {
  __shared__ int sums[32];
  const int value = scanOfWarp(in[globalX()]);
  if (threadIdx.x % 32 == 31) sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < 32) sums[threadIdx.x] = scanOfWarp(sums[threadIdx.x]);
  __syncthreads();
  out[globalX()] = value + (threadIdx.x < 32 ? 0 : sums[threadIdx.x / 32 - 1]);
}
__global__ void scanInTurn(const int* in, int* out) {
  int sum = 0;
  for (int i = globalX() * 1024; i < globalX() * 1024 + 1024; ++i) out[i] = sum += in[i];
}

void reductions() {
  const int n = 3 * kMega;
  Array<float> a(n, 3), b(n), out(n);
  JUDGE("dot/one_thread", dotByOneThread<<<n / 512, 512>>>(a, b, out));
  JUDGE("dot/shared_atomics", dotBySharedAtomics<<<n / 128, 128>>>(a, a, out));
  JUDGE("dot/in_global", dotInGlobal<<<n / 512, 512>>>(a, b, out));
  JUDGE("dot/one_block", dotCoarse<<<1, 1024>>>(a, b, out, n));
  JUDGE("dot/32_blocks", dotCoarse<<<32, 256>>>(a, b, out, n));
  JUDGE("dot/512_blocks", dotCoarse<<<512, 512>>>(a, b, out, n));
  Array<int> in(n), sums(n);
  JUDGE("scan/doubling", scanByDoubling<<<n / 1024, 1024>>>(in, sums));
  JUDGE("scan/shuffles", scanByShuffles<<<n / 1024, 1024>>>(in, sums));
  JUDGE("scan/in_turn", scanInTurn<<<n / 1024 / 64, 64>>>(in, sums));
}

__global__ void letters(const unsigned char* text, unsigned* bins, int copies) {
  atomicAdd(&bins[blockIdx.x % copies * 256 + text[globalX()]], 1);
}
__global__ void lettersInShared(const unsigned char* text, unsigned* bins, int n) {
  __shared__ unsigned own[128];
  if (threadIdx.x < 128) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = globalX(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[text[i]], 1);
  __syncthreads();
  if (threadIdx.x < 128 && own[threadIdx.x] > 0) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
__global__ void sumByKey(const int* keys, double* sums, int mask) { atomicAdd(&sums[keys[globalX()] & mask], 1.5); }
__global__ void keepSmall(const int* in, int* out, int* count, int limit) {
  if (in[globalX()] < limit) out[atomicAdd(count, 1) % kMega] = in[globalX()];
}

void histograms() {
  const int n = 2 * kMega;
  Array<unsigned char> text(n, 128), same(n);
  Array<unsigned> bins(64 * 256);
  JUDGE("letters/global", letters<<<n / 512, 512>>>(text, bins, 1));
  JUDGE("letters/64_copies", letters<<<n / 512, 512>>>(text, bins, 64));
  JUDGE("letters/all_the_same", letters<<<n / 512, 512>>>(same, bins, 1));
  JUDGE("letters/shared", lettersInShared<<<128, 512>>>(text, bins, n));
  JUDGE("letters/shared_the_same", lettersInShared<<<128, 512>>>(same, bins, n));
  JUDGE("letters/shared_short_blocks", lettersInShared<<<n / 128, 128>>>(text, bins, n));
  Array<int> keys(kMega, kMega), kept(kMega), count(1);
  Array<double> sums(kMega);
  JUDGE("keys/8", sumByKey<<<4096, 256>>>(keys, sums, 7));
  JUDGE("keys/1024", sumByKey<<<4096, 256>>>(keys, sums, 1023));
  JUDGE("keys/million", sumByKey<<<4096, 256>>>(keys, sums, kMega - 1));
  JUDGE("compact/few", keepSmall<<<4096, 256>>>(keys, kept, count, kMega / 512));
  JUDGE("compact/half", keepSmall<<<4096, 256>>>(keys, kept, count, kMega / 2));
}

__constant__ float taps[33];
template <bool kConstant>
__global__ void convolve(const float* in, const float* weights, float* out, int step) {
  float sum = 0;
  for (int k = 0; k < 33; ++k) sum += in[globalX() + k * step] * (kConstant ? taps[k] : weights[k]);
  out[globalX()] = sum;
}
__global__ void convolveInTile(const float* in, float* out) {
  __shared__ float tile[256 + 32];
  tile[threadIdx.x] = in[globalX()];
  if (threadIdx.x < 32) tile[threadIdx.x + 256] = in[globalX() + 256];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 33; ++k) sum += tile[threadIdx.x + k] * taps[k];
  out[globalX()] = sum;
}
__global__ void heatStep(const float* in, float* out, int n, int planes) {
  const int x = globalX(), y = globalY();
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  for (int z = max(1, (int)blockIdx.z * planes); z < min(n - 1, ((int)blockIdx.z + 1) * planes); ++z) {
    const int i = (z * n + y) * n + x;
    out[i] = in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
}

void stencils() {
  Array<float> in(4 * kMega), out(4 * kMega), weights(33);
  JUDGE("convolve/global", convolve<false><<<8192, 256>>>(in, weights, out, 1));
  JUDGE("convolve/constant", convolve<true><<<8192, 256>>>(in, weights, out, 1));
  JUDGE("convolve/columns", convolve<true><<<8192, 256>>>(in, weights, out, 2048));
  JUDGE("convolve/tile", convolveInTile<<<8192, 256>>>(in, out));
  JUDGE("heat/8x8", heatStep<<<dim3(20, 20, 160), dim3(8, 8)>>>(in, out, 160, 1));
  JUDGE("heat/32x4_in_depth", heatStep<<<dim3(5, 40, 10), dim3(32, 4)>>>(in, out, 160, 16));
  JUDGE("heat/whole_depth", heatStep<<<dim3(5, 20, 1), dim3(32, 8)>>>(in, out, 160, 160));
}

template <class T, bool kFast>
__global__ void attract(const T* x, const T* y, T* force, int n) {
  T sum = 0;
  for (int j = 0; j < n; ++j) {
    const T dx = x[j] - x[globalX()], dy = y[j] - y[globalX()], square = dx * dx + dy * dy + T(0.01);
    const T inverse = kFast ? rsqrt(square) : 1 / sqrt(square);
    sum += dx * inverse * inverse * inverse;
  }
  force[globalX()] = sum;
}
template <int kWay>
__global__ void logistic(float* data) {
  float x = data[globalX()];
  for (int i = 0; i < 20; ++i) x = kWay == 0 ? __fdividef(1, 1 + __expf(-x)) : kWay == 1 ? 1 / (1 + expf(-x)) : 1.0 / (1.0 + exp(-1.0 * x));
  data[globalX()] = x;
}
__global__ void fourWays(const int* kinds, float* out, int shift) {
  float x = threadIdx.x;
  switch (kinds[globalX() >> shift]) {
    case 0:
      for (int i = 0; i < 40; ++i) x = sqrtf(x + 2);
      break;
    case 1:
      for (int i = 0; i < 40; ++i) x = logf(x + 2);
      break;
    case 2:
      for (int i = 0; i < 40; ++i) x = 3 / (x + 2);
      break;
    default:
      for (int i = 0; i < 40; ++i) x = tanhf(x + 2);
  }
  out[globalX()] = x;
}
template <class T>
__global__ void collatz(int* out, int shift) {
  int steps = 0;
  for (T x = (globalX() >> shift) % 50000 + 1; x != 1; ++steps) x = x % 2 ? 3 * x + 1 : x / 2;
  out[globalX()] = steps;
}
__global__ void euclid(const int* in, int* out) {
  int a = in[globalX()] + 1, b = globalX() + 1;
  while (b != 0) {
    const int rest = a % b;
    a = b;
    b = rest;
  }
  out[globalX()] = a;
}

void arithmetic() {
  Array<float> x(kMega, 100), y(kMega, 50), out(kMega);
  Array<double> wideX(4096, 100), wideY(4096, 50), wideOut(4096);
  JUDGE("bodies/exact", attract<float, false><<<32, 128>>>(x, y, out, 4096));
  JUDGE("bodies/fast", attract<float, true><<<32, 128>>>(x, y, out, 4096));
  JUDGE("bodies/double", attract<double, false><<<32, 128>>>(wideX, wideY, wideOut, 4096));
  JUDGE("bodies/four_blocks", attract<float, true><<<4, 1024>>>(x, y, out, 4096));
  JUDGE("logistic/fast", logistic<0><<<4096, 256>>>(x));
  JUDGE("logistic/float", logistic<1><<<4096, 256>>>(x));
  JUDGE("logistic/double_constants", logistic<2><<<4096, 256>>>(x));
  Array<int> kinds(kMega, 4), numbers(kMega, 1 << 30), whole(kMega);
  JUDGE("switch/by_lane", fourWays<<<1024, 256>>>(kinds, out, 0));
  JUDGE("switch/by_warp", fourWays<<<1024, 256>>>(kinds, out, 5));
  JUDGE("whole/collatz", collatz<unsigned><<<2048, 256>>>(whole, 0));
  JUDGE("whole/collatz_alike", collatz<unsigned><<<2048, 256>>>(whole, 5));
  JUDGE("whole/collatz_64_bits", collatz<unsigned long long><<<2048, 256>>>(whole, 0));
  JUDGE("whole/euclid", euclid<<<4096, 256>>>(numbers, whole));
}

// Unused shared memory keeps other blocks off the SM.
__global__ void follow(const int* next, int* out, int mask) {
  int at = globalX();
  for (int i = 0; i < 16; ++i) at = (next[at & mask] & ~31) + threadIdx.x % 32;
  out[globalX()] = at;
}
__global__ void polynomial(float* data) {
  float x = data[globalX()], sum = 0;
  for (int i = 0; i < 2048; ++i) sum = sum * x + 1;
  data[globalX()] = sum;
}

void occupancy() {
  Array<int> next(kMega), out(kMega);
  Array<float> data(kMega);
  JUDGE("occupancy/full", follow<<<8192, 64>>>(next, out, kMega - 1));
  JUDGE("occupancy/12_kb", follow<<<8192, 64, 12 << 10>>>(next, out, kMega - 1));
  JUDGE("occupancy/48_kb", follow<<<8192, 64, 48 << 10>>>(next, out, kMega - 1));
  JUDGE("waves/66_blocks", polynomial<<<66, 1024>>>(data));
  JUDGE("waves/132_blocks", polynomial<<<132, 1024>>>(data));
  JUDGE("waves/133_blocks", polynomial<<<133, 1024>>>(data));
  JUDGE("waves/400_blocks", polynomial<<<400, 1024>>>(data));
}

int main(int count, char** words) {
  if (count > 1) launchesInBatch = std::atoi(words[1]);
  for (auto family : {layouts, transposes, products, reductions, histograms, stencils, arithmetic, occupancy}) family();
}
