// Each argument picks a mistake in host code, or something right that looks like one. A comment names each line that
// a test asks for.
#include <cooperative_groups.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

__constant__ int weights[4];
__constant__ int zeros[4] = {0};
__constant__ int ones[4] = {1, 1, 1, 1};

__global__ void count(int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;  // store
}
__global__ void paint(const int* in, int* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = in[y * width + x] + 1;
}
__global__ void weigh(int* out) { out[threadIdx.x] = weights[threadIdx.x] + zeros[threadIdx.x]; }  // weigh
__global__ void bump(int* data, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) data[y * width + x] += 1;
}
__global__ void blend(int* out, int last) { *out = zeros[last] + ones[last % 4]; }  // blend
__global__ void total(const int* in, int* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, in[i]);  // total
}
__global__ void smooth(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n - 1) out[i] = in[i - 1] + in[i + 1];
}
__global__ void differ(const int* in, int* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 1) data[i] -= in[i + 1];
}
__global__ void mask(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 3 == 0) out[i] = 1;
}
__global__ void keep(const int* in, int* out, int* kept, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 3 == 0) out[atomicAdd(kept, 1)] = i;
}
__global__ void least(int* best) {
  const int mine = 100 - threadIdx.x;
  if (mine < *best) atomicMin(best, mine);
}
__global__ void claim(int* best, int* who) {
  atomicMin(best, 100 - threadIdx.x);
  if (*best == 100 - threadIdx.x) *who = threadIdx.x;  // claim
}
__global__ void forgetful(int* out) { out[threadIdx.x] = 1; }  // forgetful
__global__ void tiles(const int* in, int* out, int rounds) {
  __shared__ int tile[32];
  int sum = 0;
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = in[threadIdx.x] + round;  // tiles
    __syncthreads();
    sum += tile[31 - threadIdx.x];
  }
  out[threadIdx.x] = sum;
}
__attribute__((noinline)) int hoard(int at) {  // hoard
  volatile char large[40 << 20];
  return large[at] = 1;
}
__global__ void raise(int* flag, int value) {
  if (value < 0) *flag = 1;
}
struct Padded {
  char letter;
  int number;
};
__global__ void label(Padded* out) { out[threadIdx.x].letter = 'a', out[threadIdx.x].number = 1; }
__global__ void speak() { printf("spoken\n"); }
__global__ void spin(volatile int* flag) {
  while (*flag == 0) {
  }
}
__global__ void rotate(int* cells, int rounds) {
  const auto grid = cooperative_groups::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = cells[(grid.thread_rank() + 40) % grid.size()];
    grid.sync();
    cells[grid.thread_rank()] = next;
    grid.sync();
  }
}
__global__ void countForEver(volatile int* count) {
  for (;;) *count += 1;
}

int main(int argc, char** argv) {
  const std::string what = argv[1];
  const int n = 4096;
  std::vector<int> host(n, 7);
  int *d_in, *d_out, *managed, *pinned;
  cudaMalloc(&d_in, 45 * sizeof(int)); cudaMalloc((void**)&d_out, 45 * sizeof(int));
  cudaMallocManaged(&managed, n * sizeof(int));
  cudaMallocHost(&pinned, n * sizeof(int));
  cudaMemcpy(d_in, host.data(), 45 * sizeof(int), cudaMemcpyHostToDevice);
  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreate(&second);
  const auto fetch = [&](size_t bytes) { cudaMemcpy(host.data(), d_out, bytes, cudaMemcpyDeviceToHost); };  // fetch

  if (what == "short-grid") {
    paint<<<dim3(9 / 4, 3), dim3(4, 2)>>>(d_in, d_out, 9, 5);  // short-grid
    cudaMemset(d_in, 0, 45 * sizeof(int));
    fetch(45 * sizeof(int));
  }
  if (what.rfind("in-place", 0) == 0) cudaMemcpy(d_out, d_in, 45 * sizeof(int), cudaMemcpyDeviceToDevice);
  if (what == "in-place-1d") bump<<<45 / 8, 8>>>(d_out, 45, 1), fetch(45 * sizeof(int));  // in-place-1d
  if (what == "in-place-2d") bump<<<dim3(9 / 4, 5 / 2), dim3(4, 2)>>>(d_out, 9, 5), fetch(45 * sizeof(int));  // in-place-2d
  if (what == "in-place-part") bump<<<4, 8>>>(d_out, 30, 1), fetch(45 * sizeof(int));
  if (what == "in-place-rest") bump<<<1, 5>>>(d_out + 40, 5, 1), bump<<<5, 8>>>(d_out, 45, 1), fetch(45 * sizeof(int));
  if (what == "left-over") count<<<6, 8>>>(d_out, 45);
  if (what == "left-over") count<<<45 / 16, 16>>>(d_out, 45), fetch(45 * sizeof(int));  // left-over
  if (what == "in-place-edge") differ<<<44 / 4, 4>>>(d_in, d_out, 45), fetch(45 * sizeof(int));
  if (what.rfind("cleared", 0) == 0) count<<<1, 64>>>(d_in, 45), cudaMemset(d_out, 0, 45 * sizeof(int));
  if (what == "cleared-border") smooth<<<6, 8>>>(d_in, d_out, 45), fetch(45 * sizeof(int));
  if (what == "cleared-border-short") smooth<<<5, 8>>>(d_in, d_out, 45), fetch(45 * sizeof(int));  // cleared-border-short
  if (what == "cleared-mask") mask<<<6, 8>>>(d_in, d_out, 45), fetch(45 * sizeof(int));
  if (what == "cleared-mask-short") mask<<<5, 8>>>(d_in, d_out, 45), fetch(45 * sizeof(int));  // cleared-mask-short
  if (what == "mask") count<<<1, 64>>>(d_in, 45), mask<<<6, 8>>>(d_in, d_out, 45), fetch(45 * sizeof(int));
  if (what == "compact") count<<<1, 64>>>(d_in, 45), keep<<<6, 8>>>(d_in, d_out, managed, 45), fetch(45 * sizeof(int));
  if (what == "compact-none") keep<<<6, 8>>>(d_in, d_out, managed, 45), fetch(45 * sizeof(int));
  if (what == "managed-whole") bump<<<dim3(8, 2), dim3(16, 16)>>>(managed, 128, 32), cudaDeviceSynchronize();
  if (what == "managed-short") bump<<<dim3(2, 8), dim3(16, 16)>>>(managed, 128, 32), cudaDeviceSynchronize();  // managed-short
  if (what == "managed-part") count<<<4, 64>>>(managed, 256), cudaDeviceSynchronize();
  if (what == "sum-short") total<<<45 / 8, 8>>>(d_in, managed, 45);  // sum-short
  if (what == "sum-rest") total<<<45 / 8, 8>>>(d_in, managed, 45), total<<<1, 8>>>(d_in + 40, managed, 5);
  if (what == "wrong-buffer") count<<<1, 64>>>(d_in, 45), fetch(45 * sizeof(int));
  if (what == "quarters") {
    count<<<1, 64>>>(d_out, 44);
    for (int i = 0; i < 4; ++i) cudaMemcpy(&host[i * 11], d_out + i * 11, 11 * sizeof(int), cudaMemcpyDeviceToHost);
  }
  if (what == "part-fill") cudaMemset(d_out, 0, 45), total<<<1, 64>>>(d_out, managed, 45);
  if (what == "short-malloc") cudaMemcpy(d_in, std::calloc(45, 1), 45 * sizeof(int), cudaMemcpyHostToDevice);  // short-malloc
  if (what == "short-vector") cudaMemcpy(d_in, std::vector<int>(44).data(), 180, cudaMemcpyHostToDevice);  // short-vector
  if (what == "free-device") std::free(d_in);  // free-device
  if (what == "stack") return hoard(argc);
  if (what == "empty-block") count<<<1, dim3(4, 4, 0)>>>(d_out, 45);  // empty-block
  if (what == "next-constant") blend<<<1, 1>>>(d_out, 4);
  if (what == "own-constant") blend<<<1, 1>>>(d_out, 3);
  if (what == "test-first") *managed = 999, least<<<1, 64>>>(managed);
  if (what == "test-after") *managed = 999, claim<<<1, 32>>>(managed, d_out);
  if (what == "forgetful") forgetful<<<2, 8>>>(d_out);
  if (what == "tiles") tiles<<<1, 32>>>(d_in, d_out, 2);
  if (what == "constant-bytes") cudaMemcpyToSymbol(weights, host.data(), 3), weigh<<<1, 3>>>(d_out);
  if (what == "constant-part") cudaMemcpyToSymbol(weights, host.data(), 12), weigh<<<1, 3>>>(d_out);
  if (what == "short-copy") count<<<1, 64>>>(d_out, 45), fetch(45);
  if (what == "host-pointer") count<<<1, 64>>>(host.data(), 45);
  if (what == "null-pointer") count<<<1, 64>>>(nullptr, 45);
  if (what == "freed-pointer") cudaFree(d_out), count<<<1, 64>>>(d_out, 45);
  if (what == "device-pointer") std::printf("%d\n", d_out[3]);  // device-pointer
  if (what == "big-block") count<<<1, 2048>>>(d_out, 45);       // big-block
  if (what == "double-free") cudaFree(d_in), cudaFree(d_in);    // double-free
  if (what == "long-fill") cudaMemset(d_in, 0, 46 * sizeof(int));  // long-fill
  if (what == "swapped-pinned") cudaMemcpy(d_in, pinned, 4, cudaMemcpyDeviceToHost);  // swapped-pinned
  if (what == "constant") weigh<<<1, 4>>>(d_out);
  if (what == "lost-print") speak<<<1, 1>>>();  // lost-print
  if (what == "early-pinned") {
    cudaMemcpyAsync(pinned, d_in, 8, cudaMemcpyDeviceToHost, second);
    std::printf("%d\n", pinned[1]);  // early-pinned
  }
  if (what == "wrong-stream") {
    count<<<n / 64, 64, 0, first>>>(managed, n);
    cudaStreamSynchronize(0);
    std::printf("%d\n", managed[n - 1]);  // wrong-stream
  }

  if (what == "halves") {
    count<<<n / 64, 64, 0, first>>>(managed, 100);
    count<<<n / 64, 64, 0, second>>>(managed + 100, n - 100);
    cudaStreamSynchronize(first);
    std::printf("%d\n", managed[99]);
    fetch(4);  // the default stream waits for the second
    std::printf("%d\n", managed[n - 1]);
  }
  if (what == "pieces") count<<<1, 32>>>(d_out, 32), count<<<1, 32>>>(d_out + 32, 13), fetch(45 * sizeof(int));
  if (what == "flag") {
    cudaMalloc(&d_out, sizeof(int));
    cudaMemset(d_out, 0, sizeof(int));
    raise<<<1, 1>>>(d_out, 3);
    fetch(sizeof(int));
  }
  if (what == "padding") label<<<1, 20>>>((Padded*)d_out), fetch(20 * sizeof(Padded));
  if (what == "threads") {
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; ++i) {
      threads.emplace_back([=] {
        for (int repeat = 0; repeat < 20; ++repeat) count<<<1, 32>>>(managed + 32 * i, 32), cudaDeviceSynchronize();
      });
    }
    for (std::thread& thread : threads) thread.join();
    std::printf("%d\n", managed[127]);
  }
  if (what == "cooperative") {
    int rounds = 3;
    void* arguments[] = {&managed, &rounds};
    count<<<6, 64>>>(managed, 384);
    cudaLaunchCooperativeKernel((void*)rotate, 6, 64, arguments);
    cudaDeviceSynchronize();
    std::printf("%d %d\n", managed[0], managed[383]);
  }

  if (what == "repeats") {
    for (int i = 0; i < std::atoi(argv[2]); ++i) paint<<<1, dim3(9, 5)>>>(d_in, d_in, 9, 5);
  }
  if (what == "echo") std::printf("%s %c\n", argv[argc - 1], std::getchar());
#ifndef __wasi__
  if (what == "ended") cudaMemset(d_in, 0, 184), kill(getppid(), SIGTERM), pause();
#endif
  if (what == "status") return 7;
  if (what == "count-for-ever") countForEver<<<1, 1>>>(managed), cudaDeviceSynchronize();
  if (what == "spin") *managed = 0, std::puts("started"), spin<<<1, 1>>>(managed), cudaDeviceSynchronize();
  for (volatile bool loops = what == "loop"; loops;) {
  }
}
