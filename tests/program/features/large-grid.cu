// A little over 2^28 threads, whose numbers no longer fit beside the flags of the first look for races.
#include <cstdio>
#include <string>

__global__ void mark(int* marks, unsigned mask) {
  if (threadIdx.x != 0 || blockIdx.x % 16384 != 0) return;
  marks[blockIdx.x / 16384 & mask] += 1;
  if (mask == 15 && blockIdx.x == 262144) marks[17] = 1;
}

int main(int, char** words) {
  const std::string scenario = words[1];
  int *marks, host[17] = {};
  cudaMalloc(&marks, sizeof host);
  cudaMemset(marks, 0, sizeof host);
  const unsigned blocks = scenario == "beyond" ? 1 << 22 : (1 << 18) + 1;
  // With a mask of 15, the last block takes the element of the first.
  const unsigned mask = scenario == "wrong" ? 15 : 31;
  mark<<<blocks, 1024>>>(marks, mask);
  cudaMemcpy(host, marks, sizeof host, cudaMemcpyDeviceToHost);
  int sum = 0;
  for (int i = 0; i < 16; ++i) sum += host[i];
  printf("%d", sum);
}
