#include <cstdio>

__global__ void twice(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) out[i] = 2 * in[i];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 50 * sizeof(float));
  cudaMalloc(&out, 50 * sizeof(float));
  cudaMemset(in, 0, 50 * sizeof(float));
  twice<<<2, 32>>>(out, in, 50);
  return cudaDeviceSynchronize();
}
