// Device functions, variables and kernels from another file. With an argument, it reads too far.
#include <cstdio>

#include "shapes.cuh"

static __device__ int own;

static __global__ void apply(const int* in, int* out, int shift) {
  out[threadIdx.x] = plus<1>(scaled(in, threadIdx.x + shift)) + own;
  __syncthreads();
  if (threadIdx.x > 0) return;
  printf("here ");
  addOwn<<<1, 4>>>(out);
}

int main(int argc, char**) {
  const int three = 3, thousand = 1000;
  int *in, *out, called = 0;
  cudaMallocManaged(&in, 4 * sizeof(int));
  cudaMallocManaged(&out, 4 * sizeof(int));
  for (int i = 0; i < 4; ++i) in[i] = i;
  cudaMemcpyToSymbol(factor, &three, sizeof three);
  cudaMemcpyToSymbol(own, &thousand, sizeof thousand);
  apply<<<1, 4>>>(in, out, argc - 1);
  addOwn<<<1, 2>>>(out);
  cudaMemcpyFromSymbol(&called, calls, sizeof called);
  printf("%d %d %d", out[0], out[2], called);
}
