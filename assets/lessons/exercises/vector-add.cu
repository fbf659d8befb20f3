#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void add(const float* a, const float* b,
                    float* c, int n) {
#ifdef SOLUTION
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#else
  int i = 0;  // TODO: this thread's own element
#endif
  if (i < n) {
#ifdef SOLUTION
    c[i] = a[i] + b[i];
#else
    // TODO: add
#endif
  }
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  std::vector<float> a(n), b(n), c(n);
  for (int i = 0; i < n; i++) a[i] = i % 10;
  for (int i = 0; i < n; i++) b[i] = i % 7 + 1;
  float* d_a;
  cudaMalloc(&d_a, n * sizeof(float));
  cudaMemcpy(d_a, a.data(), n * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_b;
  cudaMalloc(&d_b, n * sizeof(float));
  cudaMemcpy(d_b, b.data(), n * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_c;
  cudaMalloc(&d_c, n * sizeof(float));

  add<<<(n + 31) / 32, 32>>>(d_a, d_b, d_c, n);

  cudaMemcpy(c.data(), d_c, n * sizeof(float),
             cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += c[i];
  printf("first %.0f, last %.0f, sum %.0f\n",
         c[0], c[n - 1], sum);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
}
