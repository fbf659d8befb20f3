#include <cstdio>

#include "shapes.cuh"

__device__ int calls;
__constant__ int factor;
static __device__ int own = 100;

__device__ int scaled(const int* values, int index) {
  if (atomicAdd(&calls, 1) == 0) printf("there ");
  return plus<1>(values[index]) * factor;
}

__global__ void addOwn(int* out) { out[threadIdx.x] += own; }
