#include <cstdio>
__global__ void twice(int* v) { v[threadIdx.x] *= 2; }

int main() {
  const int n = 8, bytes = n * sizeof(int);
  int in[n] = {1, 2, 3, 4, 5, 6, 7, 8}, out[n] = {};
  int* d_v;
  cudaMalloc(&d_v, bytes);
  cudaMemcpy(d_v, in, bytes, cudaMemcpyHostToDevice);
  twice<<<1, n>>>(d_v);
  cudaMemcpy(out, d_v, bytes, cudaMemcpyDeviceToHost);
  for (int value : out) printf("%d ", value);
  cudaFree(d_v);
}
// gridlens choices
// ALLOCATE: cudaMalloc(&d_v, bytes);
// or: cudaMalloc(&d_v, n);
// ARGUMENT: twice<<<1, n>>>(d_v);
// or: twice<<<1, n>>>(in);
// BACK: out, d_v, bytes
// or: out, d_v, n
// or: d_v, out, bytes
