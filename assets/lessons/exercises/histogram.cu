#include <cstdio>
#include <cstdlib>
#include <vector>

#define BINS 16

// Bin b counts the bytes from 16 * b to 16 * b + 15.
__global__ void histogram(const unsigned char* in,
                          int* bins, int n) {
  __shared__ int own[BINS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
#ifdef SOLUTION
  if (t < BINS) own[t] = 0;
  __syncthreads();  // all are cleared
  if (i < n) atomicAdd(&own[in[i] / 16], 1);
  __syncthreads();  // all have counted
  if (t < BINS) atomicAdd(&bins[t], own[t]);
#else
  // TODO: count safely, and in own first
  if (i < n) bins[in[i] / 16]++;
#endif
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 500;
  std::vector<unsigned char> in(n);
  for (int i = 0; i < n; i++) in[i] = i * (i + 2) % 251;
  unsigned char* d_in;
  cudaMalloc(&d_in, n);
  cudaMemcpy(d_in, in.data(), n, cudaMemcpyHostToDevice);
  int bins[BINS], *d_bins;
  cudaMalloc(&d_bins, sizeof(bins));
  cudaMemset(d_bins, 0, sizeof(bins));

  histogram<<<(n + 127) / 128, 128>>>(d_in, d_bins, n);

  cudaMemcpy(bins, d_bins, sizeof(bins),
             cudaMemcpyDeviceToHost);
  for (int b = 0; b < BINS; b++) printf("%d ", bins[b]);
  printf("\n");
  cudaFree(d_in);
  cudaFree(d_bins);
}
