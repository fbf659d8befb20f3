// A grid that fills the device, and whose blocks all wait for each other.
#include <cstdio>

__device__ unsigned arrived;

__global__ void meet() {
  if (threadIdx.x > 0) return;
  atomicAdd(&arrived, 1);
  while (atomicAdd(&arrived, 0) < gridDim.x) {
  }
}

int main() {
  int multiprocessors = 0, blocks = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, meet, 1024, 0);
  meet<<<multiprocessors * blocks, 1024>>>();
  cudaDeviceSynchronize();
  printf("%d %d\n", multiprocessors, blocks);
}
