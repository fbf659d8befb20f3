// Each argument picks a mistake in host code, or something right that looks like one. A comment names each line that
// a test asks for.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

__constant__ int weights[4];
__constant__ int zeros[4] = {0};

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
    paint<<<dim3(9 / 4, 3), dim3(4, 2)>>>(d_in, d_out, 9, 5);
    cudaMemset(d_in, 0, 45 * sizeof(int));
    fetch(45 * sizeof(int));
  }
  if (what.rfind("in-place", 0) == 0) cudaMemcpy(d_out, d_in, 45 * sizeof(int), cudaMemcpyDeviceToDevice);
  if (what == "in-place-1d") bump<<<45 / 8, 8>>>(d_out, 45, 1), fetch(45 * sizeof(int));
  if (what == "in-place-2d") bump<<<dim3(9 / 4, 5 / 2), dim3(4, 2)>>>(d_out, 9, 5), fetch(45 * sizeof(int));
  if (what == "in-place-part") bump<<<4, 8>>>(d_out, 30, 1), fetch(45 * sizeof(int));
  if (what == "in-place-rest") bump<<<1, 5>>>(d_out + 40, 5, 1), bump<<<5, 8>>>(d_out, 45, 1), fetch(45 * sizeof(int));
  if (what == "constant-bytes") cudaMemcpyToSymbol(weights, host.data(), 3), weigh<<<1, 3>>>(d_out);
  if (what == "constant-part") cudaMemcpyToSymbol(weights, host.data(), 12), weigh<<<1, 3>>>(d_out);
  if (what == "short-copy") count<<<1, 64>>>(d_out, 45), fetch(45);
  if (what == "host-pointer") count<<<1, 64>>>(host.data(), 45);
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
  if (what == "status") return 7;
  if (what == "spin") *managed = 0, std::puts("started"), spin<<<1, 1>>>(managed), cudaDeviceSynchronize();
  for (volatile bool loops = what == "loop"; loops;) {
  }
}
