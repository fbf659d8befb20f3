#include <cstdio>
#include <cstdlib>
#include <vector>

#define BLOCK 128

// One block, and n is at most BLOCK.
__global__ void scan(const int* in, int* out, int n) {
  __shared__ int sums[BLOCK];
  int t = threadIdx.x;
  sums[t] = t < n ? in[t] : 0;
  __syncthreads();
#ifdef SOLUTION
  for (int step = 1; step < BLOCK; step *= 2) {
    int left = t >= step ? sums[t - step] : 0;
    __syncthreads();  // all have read
    sums[t] += left;
    __syncthreads();  // all have written
  }
#else
  // TODO: make sums[t] the sum of in[0] to in[t]
#endif
  if (t < n) out[t] = sums[t];
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  std::vector<int> in(n), out(n);
  for (int i = 0; i < n; i++) in[i] = i * 5 % 13 + 1;
  int* d_in;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMemcpy(d_in, in.data(), n * sizeof(int),
             cudaMemcpyHostToDevice);
  int* d_out;
  cudaMalloc(&d_out, n * sizeof(int));

  scan<<<1, BLOCK>>>(d_in, d_out, n);

  cudaMemcpy(out.data(), d_out, n * sizeof(int),
             cudaMemcpyDeviceToHost);
  long long sum = 0;
  for (int i = 0; i < n; i++) sum += out[i];
  printf("first %d, last %d, sum %lld\n",
         out[0], out[n - 1], sum);
  cudaFree(d_in);
  cudaFree(d_out);
}
