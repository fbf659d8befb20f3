// Which errors outlast the launch that caused them. sticky.txt is what this printed on an H200 with CUDA 13.0, for
// each of its arguments in turn.
#include <cassert>
#include <cstdio>
#include <string>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

__global__ void store(int* to) { *to = 1; }
__global__ void insist(int value) { assert(value == 0); }
__global__ void trap() { __trap(); }

int main(int, char** argv) {
  const std::string mistake = argv[1];
  int host = 0, *device;
  cudaEvent_t event;
  cudaDeviceProp properties;
  cudaMalloc(&device, 16);
  cudaEventCreate(&event);
  std::puts(argv[1]);
  if (mistake == "null") store<<<1, 1>>>(nullptr);
  if (mistake == "host") store<<<1, 1>>>(&host);
  if (mistake == "misaligned") store<<<1, 1>>>((int*)((char*)device + 1));
  if (mistake == "assert") insist<<<1, 1>>>(1);
  if (mistake == "trap") trap<<<1, 1>>>();
  SHOW(cudaGetLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMalloc(&device, 4));
  SHOW(cudaEventRecord(event));
  SHOW(cudaGetDevice(&host));
  SHOW(cudaGetDeviceCount(&host));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW((store<<<1, 1>>>(device), cudaGetLastError()));
  SHOW(cudaFree(device));
}
