#include <cstdio>
#include <cstdlib>
#include <vector>

#define BLOCK 64

__global__ void reduce(const int* in, int* total, int n) {
  __shared__ int partial[BLOCK];
  int t = threadIdx.x;
  int i = blockIdx.x * BLOCK + t;
#ifdef SOLUTION
  partial[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, partial[0]);
#else
  // TODO: sum the block in partial first
  if (i < n) atomicAdd(total, in[i]);
#endif
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 200;
  std::vector<int> in(n);
  for (int i = 0; i < n; i++) in[i] = i * 5 % 13 + 1;
  int* d_in;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMemcpy(d_in, in.data(), n * sizeof(int),
             cudaMemcpyHostToDevice);
  int* d_total;
  cudaMalloc(&d_total, sizeof(int));
  cudaMemset(d_total, 0, sizeof(int));

  int blocks = (n + BLOCK - 1) / BLOCK;
  reduce<<<blocks, BLOCK>>>(d_in, d_total, n);

  int total;
  cudaMemcpy(&total, d_total, sizeof(int),
             cudaMemcpyDeviceToHost);
  printf("total %d\n", total);
  cudaFree(d_in);
  cudaFree(d_total);
}
