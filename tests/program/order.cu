// Streams, events and the host. The argument picks a scenario; a comment marks each line to be named.
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }
__global__ void add(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 1; }
__global__ void waitFor(volatile int* flag) {
  while (*flag == 0) {}
}
__global__ void raise(volatile int* flag) { *flag = 1; }
__device__ int depth(int n, volatile int* sink) {
  volatile int pad[64];
  pad[n % 64] = n;
  return n == 0 ? 0 : depth(n - 1, sink) + pad[n % 64] * (*sink == 7);
}
__global__ void recurse(int n, int* out) { *out = depth(n, out); }
__constant__ int factor;

int main(int, char** argv) {
  const std::string what = argv[1];
  const size_t bytes = 64 * sizeof(int);
  int host[64] = {}, *a, *b, *pinned, *managed;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaMallocManaged(&managed, 1 << 20);
  cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);
  cudaStream_t one, two, apart;
  cudaStreamCreate(&one), cudaStreamCreate(&two), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEvent_t start, end;
  cudaEventCreate(&start), cudaEventCreate(&end);
  static std::atomic<bool> called;
  const auto call = [](void*) { called = true; };

  if (what == "two-streams") fill<<<1, 64, 0, one>>>(a, 1), add<<<1, 64, 0, two>>>(a, b);  // two-streams
  if (what == "same-value") fill<<<1, 64, 0, one>>>(a, 1), fill<<<1, 64, 0, two>>>(a, 1);  // same-value
  if (what == "halves") fill<<<1, 32, 0, one>>>(a, 1), fill<<<1, 32, 0, two>>>(a + 32, 2);
  if (what == "legacy") fill<<<1, 64, 0, one>>>(a, 1), add<<<1, 64>>>(a, b), fill<<<1, 64, 0, two>>>(b, 3);
  if (what == "non-blocking") fill<<<1, 64, 0, apart>>>(a, 1), cudaMemcpy(host, a, bytes, cudaMemcpyDeviceToHost);  // non-blocking
  if (what == "per-thread") fill<<<1, 64, 0, one>>>(a, 1), add<<<1, 64, 0, cudaStreamPerThread>>>(a, b);  // per-thread
  if (what == "default") fill<<<1, 64, 0, one>>>(a, 1), add<<<1, 64>>>(a, b);  // default
  if (what == "joined") std::thread([&] { fill<<<1, 64, 0, one>>>(a, 1), cudaStreamSynchronize(one); }).join(), add<<<1, 64, 0, two>>>(a, b);
  if (what == "refill") {
    cudaMemcpyAsync(a, pinned, bytes, cudaMemcpyHostToDevice, one);
    pinned[0] = 5;  // refill
  }
  if (what == "change-input") {
    add<<<1, 64>>>(managed, b);
    managed[3] = 5;  // change-input
  }
  if (what.rfind("busy", 0) == 0) {
    volatile int* beside = managed + 100;
    for (int round = 0; round < 2; ++round) {
      cudaDeviceSynchronize();
      fill<<<1, 64>>>(managed, 1);
      for (int i = 0; i < 20000 && (round == 0 || what == "busy-again"); ++i) *beside = i;
    }
    if (what == "busy-again") cudaStreamSynchronize(apart);
    *beside = 0;
    if (what == "busy-waited") cudaDeviceSynchronize();
    std::printf("%d\n", managed[0]);  // busy
  }
  if (what.rfind("small", 0) == 0) {
    fill<<<1, 64>>>(managed, 1);
    what == "small-copy" ? cudaMemcpy(a, host, 4, cudaMemcpyHostToDevice) : cudaMemcpyToSymbol(factor, host, 4);
    std::printf("%d\n", managed[0]);  // small
  }
  if (what.rfind("function", 0) == 0) {
    fill<<<1, 64, 0, one>>>(managed, 1);
    cudaLaunchHostFunc(one, call, nullptr);
    while (what == "function-awaited" && !called) usleep(100);
    std::printf("%d\n", managed[0]);  // function
  }
  if (what == "pinned-memset") cudaMemset(pinned, 0, bytes), std::printf("%d\n", pinned[0]);
  if (what == "fwrite") fill<<<1, 64>>>(managed, 1), std::fwrite(managed, 1, 1 << 20, std::fopen("/dev/null", "w"));  // fwrite
  if (what == "poll") {
    fill<<<1, 64, 0, one>>>(managed, 1), cudaEventRecord(end, one);
    while (cudaEventQuery(end) == cudaErrorNotReady) {}
    std::printf("%d\n", managed[0]);
  }
  if (what == "wait-for-host") waitFor<<<1, 1, 0, one>>>(managed), usleep(1000), *(volatile int*)managed = 1;
  if (what == "wait-for-stream") waitFor<<<1, 1, 0, one>>>(a), raise<<<1, 1, 0, two>>>(a);
  if (what == "wait-for-later") waitFor<<<1, 1, 0, one>>>(a), raise<<<1, 1, 0, one>>>(a);  // wait-for-later
  if (what == "deep") cudaDeviceSetLimit(cudaLimitStackSize, 60000), recurse<<<1, 1>>>(150, a);
  if (what == "reset") cudaDeviceReset(), std::puts(cudaStreamSynchronize(one) == cudaSuccess ? "alive" : "gone");
  if (what == "leak") {
    for (int i = 0; i < 5; ++i) cudaMalloc(&b, bytes);  // leak
  }
  if (what == "past-managed") managed[(1 << 18) + 5] = 1;  // past-managed
  if (what == "abort") std::abort();  // abort
  if (what == "throw") (void)what.at(99);  // throw
  cudaDeviceSynchronize();
}
