#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE 16

// a is rows x inner, b is inner x cols, c is rows x cols.
__global__ void multiply(const float* a, const float* b,
                         float* c,
                         int rows, int inner, int cols) {
  __shared__ float tileA[TILE][TILE];
  __shared__ float tileB[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
#ifdef SOLUTION
  float sum = 0;
  for (int start = 0; start < inner; start += TILE) {
    bool inA = row < rows && start + tx < inner;
    bool inB = start + ty < inner && col < cols;
    tileA[ty][tx] = inA ? a[row * inner + start + tx] : 0;
    tileB[ty][tx] = inB ? b[(start + ty) * cols + col] : 0;
    __syncthreads();  // the tiles are full
    for (int k = 0; k < TILE; k++)
      sum += tileA[ty][k] * tileB[k][tx];
    __syncthreads();  // the tiles are used up
  }
  if (row < rows && col < cols) c[row * cols + col] = sum;
#else
  // TODO: read a and b through the tiles
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (int k = 0; k < inner; k++)
    sum += a[row * inner + k] * b[k * cols + col];
  c[row * cols + col] = sum;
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
