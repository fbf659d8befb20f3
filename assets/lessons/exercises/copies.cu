#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void saxpy(float a, const float* x,
                      float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  std::vector<float> x(n), y(n);
  for (int i = 0; i < n; i++) x[i] = i % 10 + 1;
  for (int i = 0; i < n; i++) y[i] = i % 7 + 1;
  float* d_x = nullptr;
  float* d_y = nullptr;
#ifdef SOLUTION
  size_t bytes = n * sizeof(float);
  cudaMalloc(&d_x, bytes);
  cudaMalloc(&d_y, bytes);
  cudaMemcpy(d_x, x.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_y, y.data(), bytes, cudaMemcpyHostToDevice);
#else
  // TODO: allocate d_x and d_y, and copy x and y there
#endif

  saxpy<<<(n + 31) / 32, 32>>>(2, d_x, d_y, n);

#ifdef SOLUTION
  cudaMemcpy(y.data(), d_y, bytes, cudaMemcpyDeviceToHost);
#else
  // TODO: copy the result back into y
#endif
  double sum = 0;
  for (int i = 0; i < n; i++) sum += y[i];
  printf("first %.0f, last %.0f, sum %.0f\n",
         y[0], y[n - 1], sum);
  cudaFree(d_x);
  cudaFree(d_y);
}
