#include <cstdio>
__global__ void twice(int* v) { v[threadIdx.x] *= 2; }

int main() {
  const int n = 8;
  int* v;
  cudaMallocManaged(&v, n * sizeof(int));
  for (int i = 0; i < n; ++i) v[i] = i + 1;
  twice<<<1, n>>>(v);
  // nothing here
  for (int i = 0; i < n; ++i) printf("%d ", v[i]);
  cudaFree(v);
}
// gridlens choices
// WAIT: // nothing here
// or: cudaDeviceSynchronize();
