#pragma once

extern __device__ int calls;
extern __constant__ int factor;
__device__ int scaled(const int* values, int index);
__global__ void addOwn(int* out);

template <int amount>
__device__ __noinline__ int plus(int value) {
  return value + amount;
}
