#include <cstdio>
#include <cstdlib>
#include <vector>

#define BLOCK 32
#define RADIUS 2

// The weights are 1, 2, 3, 4, 5, from left to right.
__device__ float weight(int k) { return k + RADIUS + 1; }

__global__ void convolve(const float* in, float* out, int n) {
  __shared__ float tile[BLOCK + 2 * RADIUS];
  int t = threadIdx.x;
  int first = blockIdx.x * BLOCK;
  int i = first + t;
  float sum = 0;
#ifdef SOLUTION
  for (int s = t; s < BLOCK + 2 * RADIUS; s += BLOCK) {
    int j = first - RADIUS + s;
    tile[s] = j >= 0 && j < n ? in[j] : 0;
  }
  __syncthreads();
  for (int k = -RADIUS; k <= RADIUS; k++)
    sum += weight(k) * tile[t + RADIUS + k];
#else
  // TODO: fill the tile, and read that in place of in
  for (int k = -RADIUS; k <= RADIUS; k++) {
    int j = i + k;
    if (j >= 0 && j < n) sum += weight(k) * in[j];
  }
#endif
  if (i < n) out[i] = sum;
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  std::vector<float> in(n), out(n);
  for (int i = 0; i < n; i++) in[i] = i * 5 % 13 + 1;
  float* d_in;
  cudaMalloc(&d_in, n * sizeof(float));
  cudaMemcpy(d_in, in.data(), n * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_out;
  cudaMalloc(&d_out, n * sizeof(float));

  int blocks = (n + BLOCK - 1) / BLOCK;
  convolve<<<blocks, BLOCK>>>(d_in, d_out, n);

  cudaMemcpy(out.data(), d_out, n * sizeof(float),
             cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += out[i];
  printf("first %.0f, last %.0f, sum %.0f\n",
         out[0], out[n - 1], sum);
  cudaFree(d_in);
  cudaFree(d_out);
}
