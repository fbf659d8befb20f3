#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE 16

// a is rows x inner, b is inner x cols, c is rows x cols.
__global__ void multiply(const float* a, const float* b,
                         float* c,
                         int rows, int inner, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
#ifdef SOLUTION
  float sum = 0;
  for (int k = 0; k < inner; k++)
    sum += a[row * inner + k] * b[k * cols + col];
  c[row * cols + col] = sum;
#else
  // TODO: one row of a times one column of b
  c[row * cols + col] = 0;
#endif
}

int main(int argc, char** argv) {
  int rows = argc > 1 ? atoi(argv[1]) : 20;
  int inner = argc > 2 ? atoi(argv[2]) : 37;
  int cols = argc > 3 ? atoi(argv[3]) : 25;
  int na = rows * inner, nb = inner * cols, n = rows * cols;
  std::vector<float> a(na), b(nb), c(n);
  for (int i = 0; i < na; i++) a[i] = i % 7 - 2.5f;
  for (int i = 0; i < nb; i++) b[i] = i % 11 - 4;
  float* d_a;
  cudaMalloc(&d_a, na * sizeof(float));
  cudaMemcpy(d_a, a.data(), na * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_b;
  cudaMalloc(&d_b, nb * sizeof(float));
  cudaMemcpy(d_b, b.data(), nb * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_c;
  cudaMalloc(&d_c, n * sizeof(float));

  dim3 block(TILE, TILE);
  dim3 grid((cols + TILE - 1) / TILE,
            (rows + TILE - 1) / TILE);
  multiply<<<grid, block>>>(d_a, d_b, d_c,
                            rows, inner, cols);

  cudaMemcpy(c.data(), d_c, n * sizeof(float),
             cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += c[i];
  printf("first %.1f, last %.1f, sum %.1f\n",
         c[0], c[n - 1], sum);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
}
