// Each block adds up its part of the input.
// The block's size must be a power of two.
__global__ void blockSums(const int* in, int* sums, int n) {
  extern __shared__ int part[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
