// C++ in kernels and on the host, as course programs use it.
#include <mma.h>
#include <pthread.h>

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <sstream>
#include <vector>

struct Matrix {
  int rows, columns;
  float* cells;
  __device__ float& at(int row, int column) const { return cells[row * columns + column]; }
};
struct Shape {
  __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};
struct __attribute__((packed)) Packed {
  char tag;
  double value;
};

__managed__ int total = 5;
__device__ const char* kNames[] = {"zero", "one"};
__device__ int largest;
__constant__ float weights[3];
__device__ constexpr int kPrimes[] = {2, 3, 5, 7};

__device__ int twice(int n) { return 2 * n; }
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int (*chosen)(int) = twice;

template <class T, int kScale>
__global__ void __launch_bounds__(64) scale(T* data, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] *= kScale;
}

__global__ void weigh(Matrix matrix, float** rows) {
  extern __shared__ float row[];
  const dim3 place = threadIdx;
  row[place.x] = matrix.at(blockIdx.x, place.x) * weights[place.x % 3];
  __syncthreads();
  rows[blockIdx.x][place.x] = row[blockDim.x - 1 - place.x];
  atomicAdd(&total, 1);
  atomicMax(&largest, (int)place.x);
}

__global__ void tell(int n, bool isOn, Packed* packed, uint64_t large) {
  const Square square;
  const Shape plain;
  const Shape* shape = isOn ? &square : &plain;
  __shared__ int* kept;
  __shared__ int value;
  kept = &value;
  *kept = n;
  const auto add = [=](int more) { return value + more; };
  packed->value += 0.5;
  int many[100] = {};
  for (int i = 0; i < n; ++i) many[i * 7 % 100] += i;
  assert(n > 0);
  printf("%d %d %d %d %s %d %lu %lu %ld %c\n", shape->corners(), fibonacci(n), chosen(n), add(kPrimes[2]), kNames[n % 2],
         many[n + 5], large, sizeof(float) * n, -1L * n, 'a' + n);
}

void endThread(pthread_t thread) { pthread_cancel(thread); }

__global__ void inOrder() {
  if (threadIdx.x == 0) printf("first\n");
  if (threadIdx.x == 1) printf("second\n");
  if (threadIdx.x == 0) printf("third\n");
}

__device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }
__device__ int multipleOf(int n) {
  int multiples[20];
  for (int i = 0; i < 20; ++i) multiples[i] = i * n;
  return multiples[n % 20];
}

struct Colour {
  short red, green, blue;
};
__device__ Colour colours[4] = {{1, 2, 3}, {4, 5, 6}};

__global__ void withStructs(int n) {
  const Colour copied = colours[n - 2];
  colours[n] = copied;
  printf("%d\n", colours[3].blue);
  const float3 sum = make_float3(n, 2, 3) + make_float3(1, n, 0.5f);
  printf("%.1f %.1f %.1f %d\n", sum.x, sum.y, sum.z, multipleOf(n));
}

__global__ void withIdioms(float sample, unsigned long long a, unsigned long long b) {
  const unsigned long long middle = (a >> 32) * (b & 0xFFFFFFFF) + ((a & 0xFFFFFFFF) * (b & 0xFFFFFFFF) >> 32);
  const unsigned long long carry = (middle & 0xFFFFFFFF) + (a & 0xFFFFFFFF) * (b >> 32);
  printf("%d %llx\n", max(min((int)sample, 32767), -32768), (a >> 32) * (b >> 32) + (middle >> 32) + (carry >> 32));
}

int main() {
  inOrder<<<1, 2>>>();
  withStructs<<<1, 1>>>(3);
  withIdioms<<<1, 1>>>(1e5f, -5, -7);
  std::vector<double> values(100);
  std::iota(values.begin(), values.end(), 1);
  double* onDevice;
  cudaMalloc(&onDevice, values.size() * sizeof(double));
  cudaMemcpy(onDevice, values.data(), values.size() * sizeof(double), cudaMemcpyHostToDevice);
  const auto start = std::chrono::steady_clock::now();
  scale<double, 3> << <2, 64 >> > (onDevice, values.size());
  cudaMemcpy(values.data(), onDevice, values.size() * sizeof(double), cudaMemcpyDeviceToHost);
  std::cout << std::setw(8) << std::accumulate(values.begin(), values.end(), 0.0) << ' ' << (std::chrono::steady_clock::now() > start) << std::endl;

  const float three[] = {1, 0.5f, -1};
  cudaMemcpyToSymbol(weights, three, sizeof three);
  Matrix matrix{2, 5};
  float** rows;
  cudaMallocManaged(&matrix.cells, 10 * sizeof(float));
  cudaMallocHost(&rows, 2 * sizeof(float*));
  std::generate_n(matrix.cells, 10, [] { return rand() % 100; });
  for (int i = 0; i < 2; ++i) cudaMallocManaged(&rows[i], 5 * sizeof(float));
  total += 10;
  weigh<<<2, 5, 5 * sizeof(float)>>>(matrix, rows);
  int 最大 = 0;
  cudaMemcpyFromSymbol(&最大, largest, sizeof 最大);
  cudaDeviceSynchronize();
  std::ostringstream text;
  for (int i = 0; i < 10; ++i) text << rows[i / 5][i % 5] << ' ';
  std::cout << text.str() << total << ' ' << 最大 << '\n';
  for (int i = 0; i < 2; ++i) cudaFree(rows[i]);

  Packed* packed;
  cudaMallocManaged(&packed, sizeof *packed);
  *packed = {'p', 2};
  tell<<<1, 1>>>(9, true, packed, uint64_t{1} << 40);
  cudaDeviceSynchronize();
  long unsigned int product = 1UL << 40;
  long read = 0;
  size_t small = 0;
  sscanf("-12345678901 5 77", "%ld %*d %lu", &read, &small);
  for (long i = 1; i < 9; ++i) product = product * 3 + i;
  printf("%lu %*ld %zu %d %ld %.1Lf << <\n", product, 14, read, small, (int)sizeof(long), atol("9876543210"), 1.5L);
  printf("%d %d %ld %ld %ld\n", __builtin_popcountl(product), __builtin_clzl(product), lrint(1e10), lroundf(1e10f), ldiv(product, 7).quot);
  printf("%d %x %hd %d\n", read, product, read, 7);
  srand(7);
  printf("%.1f %lu %llu %d %d\n", packed->value, uint64_t{1} << 40, (unsigned long long)values.size(), rand(), min(3, 4));
}
