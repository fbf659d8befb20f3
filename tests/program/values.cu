// Undefined values, and other mistakes inside a kernel. The argument picks one; a comment marks each line to be named.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cstdio>
#include <string>

__global__ void sum(const float* in, float* out, int n) {
  float total;
  for (int i = 0; i < n; ++i) total += in[i];  // unset-sum
  out[threadIdx.x] = total;
}
__global__ void largest(const float* in, float* out, int n) {
  float best;
  for (int i = 0; i < n; ++i)
    if (in[i] > best) best = in[i];  // unset-best
  out[threadIdx.x] = best;
}
__global__ void largestByCall(const float* in, float* out, int n) {
  float best;
  for (int i = 0; i < n; ++i) best = max(best, in[i]);  // unset-argument
  out[threadIdx.x] = best;
}
__global__ void setLater(const float* in, float* out, int n) {
  float first, pair[2];
  for (int i = 0; i < n; ++i) {
    if (i == 0) first = in[i];
    pair[i % 2] = in[i] + first;
  }
  out[threadIdx.x] = pair[0] + pair[1];
}
__global__ void twice(const float* in, float* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }  // twice
__global__ void addOne(float* data) { data[threadIdx.x] += 1; }
__global__ void copy(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x]; }  // copy
__global__ void wave(const float* in, float* out) { out[threadIdx.x] = sinf(in[threadIdx.x]) + powf(in[0], 3); }  // wave
__global__ void scale(const float* in, float* out, float beta) { out[threadIdx.x] = in[threadIdx.x] + beta * out[threadIdx.x]; }  // scale
__global__ void gather(const int* index, const float* in, float* out) { out[threadIdx.x] = in[index[threadIdx.x]]; }  // gather
__global__ void count(const float* in, int* counted) {
  if (in[threadIdx.x] > 0) atomicAdd(counted, 1);  // branch
}
__global__ void show(const float* in) { printf("%d %f\n", 1, in[0]); }  // print
__global__ void lateBlock(float* out, int which) {
  __shared__ float tile[64];
  if (threadIdx.x < 32) tile[threadIdx.x] = 1;
  __syncthreads();
  const float value = tile[threadIdx.x] + 1;  // late-block
  if (blockIdx.x == which) out[threadIdx.x] = value;
}
struct Padded {
  double weight;
  int id;
};
__global__ void makePadded(Padded* out) {
  Padded made;
  made.weight = 1, made.id = threadIdx.x;
  out[threadIdx.x] = made;
}
__global__ void movePadded(const Padded* in, Padded* out) {
  out[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x].weight *= 2;
}
__global__ void warpSum(const float* in, float* out, int n, bool tests) {
  if (threadIdx.x >= n) return;
  float value = in[threadIdx.x];
  for (int d = 16; d > 0; d /= 2) {
    const float other = __shfl_down_sync(0xffffffff, value, d);  // shuffle
    if (!tests || threadIdx.x + d < n) value += other;
  }
  if (threadIdx.x == 0) *out = value;
}
__global__ void neighbours(int* out, int n) {
  int first[4], second[4];
  for (int i = 0; i < n; ++i) first[i] = i, second[i % 4] = 2 * i;  // local-overrun
  out[0] = first[out[1]] + second[out[2]];
}
__device__ __noinline__ void put(float* array, int i) { array[i] = i; }  // passed
__global__ void passArrays(float* out, int shift) {
  __shared__ float first[64], second[64];
  put(second, threadIdx.x);
  __syncthreads();
  put(first, threadIdx.x + shift);
  __syncthreads();
  out[threadIdx.x] = first[63] + second[threadIdx.x];
}
__global__ void pickArrays(int shift) {
  __shared__ float first[32], second[32];
  __shared__ float* volatile arrays[2];
  __shared__ char name[3];
  if (threadIdx.x == 0) arrays[0] = first, arrays[1] = second, name[0] = 'o', name[1] = 'k', name[2] = 0;
  __syncthreads();
  arrays[threadIdx.x % 2][int(threadIdx.x / 2) - (threadIdx.x == 1) * shift] = threadIdx.x;  // loaded
  __syncthreads();
  if (threadIdx.x == 0) printf("%s %g %g\n", name, first[5], second[5]);
}
struct Steps {
  int by;
  __device__ int up(int x) { return x + by; }
  __device__ int down(int x) { return x - by; }
  __device__ int times(int x) { return x * by; }
};
__global__ void callMembers(int by) {
  int (Steps::* volatile members[])(int) = {&Steps::up, &Steps::down, &Steps::times};
  Steps steps{by};
  int value = 10;
  for (auto member : members) value = (steps.*member)(value) + 1;
  printf("members %d\n", value);
}
template <int steps>
__global__ void staged(const float* in, float* out) {
  __shared__ float tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(float));
  __pipeline_commit();
  if constexpr (steps > 0) __pipeline_wait_prior(steps - 1);
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];  // staged
}
__global__ void divide(int* out, int by) { out[threadIdx.x] = 100 % (by + threadIdx.x); }  // divide
__global__ void twoNames(float* out, int apart) {
  extern __shared__ float keys[];
  extern __shared__ float values[];
  keys[threadIdx.x] = 1;
  values[threadIdx.x + apart] = 2;
  __syncthreads();
  out[threadIdx.x] = keys[63 - threadIdx.x] + values[63 - threadIdx.x + apart];  // two-names
}
__global__ void printSize(size_t n) { printf("%zu\n", n); }  // print-size
__global__ void printLong(size_t n) { printf("%d\n", n); }  // print-long
__global__ void printFew(int n) { printf("%d %d\n", n); }  // print-few
__global__ void printWell(const float* in, size_t n, char c) {
  printf("plain, 100%%\n");
  printf("%u %5.2f %llu %s %c %g %*d %ld\n", threadIdx.x, in[0], (unsigned long long)n, "text", c, 1.5, 3, 7, 9L);
}
__global__ void twoRaces(float* out) {
  __shared__ float early[64], late[64];
  early[threadIdx.x] = late[threadIdx.x] = threadIdx.x;
  if (blockIdx.x > 0) __syncthreads();
  float value = early[63 - threadIdx.x];
  if (blockIdx.x == 90) late[threadIdx.x] = value, value += late[63 - threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = value;
}
__global__ void together(float* out, bool waits) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  out[i] = i;
  if (waits) cooperative_groups::this_grid().sync();
  out[64 + i] = out[63 - i];  // together
}
__global__ void border(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = threadIdx.y;
  if (x > 0 && x < width - 1 && y < height) out[y * width + x] = in[y * width + x - 1] + in[y * width + x + 1];
}

__global__ void inner(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i - 1] + in[i + 1];
}
__global__ void perBlock(const float* in, float* out) {
  if (threadIdx.x == 0) out[blockIdx.x] = in[blockIdx.x * 99];
}

__device__ unsigned rankIn(cooperative_groups::thread_group group) { return group.sync(), group.thread_rank(); }
struct Flags {
  unsigned low : 4, middle : 20, high : 8;
};
__global__ void bitFields(float* out, int n) {
  Flags flags;
  flags.high = n, flags.low = 0;
  if (flags.high > flags.low) out[rankIn(cooperative_groups::this_thread_block())] = 1;
}

__global__ void upTo(float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i + 1;
}

int main(int, char** argv) {
  const std::string what = argv[1];
  static float host[6400];
  float *filled, *unfilled, *out;
  cudaMalloc(&filled, sizeof host);
  cudaMalloc(&unfilled, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(filled, host, sizeof host, cudaMemcpyHostToDevice);
  const auto fetch = [&](float* from, int n = 64) { cudaMemcpy(host, from, n * sizeof(float), cudaMemcpyDeviceToHost); };

  if (what == "unset-sum") sum<<<1, 64>>>(filled, out, 9), fetch(out);
  if (what == "unset-best") largest<<<1, 64>>>(filled, out, 9), fetch(out);
  if (what == "unset-argument") largestByCall<<<1, 64>>>(filled, out, 9), fetch(out);
  if (what == "set-later") setLater<<<1, 64>>>(filled, out, 9), fetch(out);
  if (what == "stored") twice<<<1, 64>>>(unfilled, out);
  if (what == "fetched") twice<<<1, 64>>>(unfilled, out), fetch(out);
  if (what == "passed-on") twice<<<1, 64>>>(unfilled, out), addOne<<<1, 64>>>(out), copy<<<1, 64>>>(out, filled), fetch(filled);
  if (what == "copied-on") twice<<<1, 64>>>(unfilled, out), cudaMemcpy(filled + 8, out, 64, cudaMemcpyDeviceToDevice), fetch(filled);
  if (what == "overwritten") twice<<<1, 64>>>(unfilled, out), twice<<<1, 64>>>(filled, out), fetch(out);
  if (what == "left-behind") cudaMemset(unfilled, 0, 128), twice<<<1, 64>>>(unfilled, out), fetch(out, 32);
  if (what == "only-copied") copy<<<1, 64>>>(unfilled, out), fetch(out);
  if (what == "library-branch") wave<<<1, 64>>>(unfilled, out);
  if (what == "times-zero") scale<<<1, 64>>>(filled, out, 0), fetch(out);
  if (what == "address") gather<<<1, 64>>>((int*)unfilled, filled, out);
  if (what == "branch") count<<<1, 64>>>(unfilled, (int*)filled);
  if (what == "print") show<<<1, 1>>>(unfilled);
  if (what == "late-block") lateBlock<<<3000, 64>>>(out, 2500), fetch(out);
  if (what == "dropped") lateBlock<<<3000, 64>>>(filled, -1), fetch(filled);
  if (what == "padding") makePadded<<<1, 16>>>((Padded*)unfilled), movePadded<<<1, 16>>>((Padded*)unfilled, (Padded*)out), fetch(out);
  if (what.rfind("shuffle", 0) == 0) warpSum<<<1, 32>>>(filled, out, 21, what == "shuffle-tested"), fetch(out, 1);
  if (what.rfind("local", 0) == 0) neighbours<<<1, 1>>>((int*)filled, what == "local-overrun" ? 5 : 4);
  if (what.rfind("passed", 0) == 0) passArrays<<<1, 64>>>(out, what == "passed-overrun");
  if (what.rfind("loaded", 0) == 0) pickArrays<<<1, 64>>>(what == "loaded-overrun"), cudaDeviceSynchronize();
  if (what == "members") callMembers<<<1, 1>>>(3), cudaDeviceSynchronize();
  if (what == "no-wait") staged<0><<<1, 64>>>(filled, out);
  if (what == "wait") staged<1><<<1, 64>>>(filled, out);
  if (what == "short-wait") staged<2><<<1, 64>>>(filled, out);
  if (what.rfind("divide", 0) == 0) divide<<<1, 64>>>((int*)out, what == "divide" ? -5 : 1);
  if (what.rfind("two-names", 0) == 0) twoNames<<<1, 64, 512>>>(out, what == "two-names" ? 0 : 64);
  if (what == "print-size") printSize<<<1, 1>>>(3);
  if (what == "print-long") printLong<<<1, 1>>>(3);
  if (what == "print-few") printFew<<<1, 1>>>(3);
  if (what == "print-well") printWell<<<1, 1>>>(filled, 3, 'c');
  if (what == "two-races") twoRaces<<<100, 64>>>(out);
  if (what.rfind("together", 0) == 0) {
    bool waits = what == "together-waiting";
    void* arguments[] = {&out, &waits};
    cudaLaunchCooperativeKernel((void*)together, 2, 32, arguments);
  }
  if (what == "halo") cudaMemset(out, 0, sizeof host), inner<<<2, 457>>>(filled + 1, out + 5485), fetch(out, 6400);
  if (what == "few-results") perBlock<<<65, 2>>>(filled, out), fetch(out, 6400);
  if (what == "bit-fields") bitFields<<<1, 64>>>(out, 3), fetch(out);
  if (what == "short-grid") upTo<<<50 / 16, 16>>>(filled, 50), twice<<<1, 64>>>(filled, out), fetch(out);  // short-grid
  if (what == "short-grid-unread") upTo<<<50 / 16, 16>>>(filled, 50), twice<<<1, 32>>>(filled, out), fetch(out, 32);
  if (what == "short-grid-unfilled") upTo<<<50 / 16, 16>>>(unfilled, 50), twice<<<1, 50>>>(unfilled, out), fetch(out, 50);
  if (what == "border") border<<<2, dim3(16, 16)>>>(filled, out, 30, 16);
  cudaDeviceSynchronize();
}
