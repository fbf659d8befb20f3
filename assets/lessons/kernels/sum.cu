__global__ void blockSum(const int* in, int* sums) {
  extern __shared__ int part[];
  int t = threadIdx.x, n = blockDim.x;
  part[t] = in[blockIdx.x * n + t];
  for (int s = 1; s < n; s *= 2) {
    __syncthreads();
    if (t % (2 * s) == 0) part[t] += part[t + s];
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
// gridlens choices
// LOOP: for (int s = 1; s < n; s *= 2)
// or: for (int s = n / 2; s > 0; s /= 2)
// or: for (int s = n / 4; s > 0; s /= 2)
// BARRIER: __syncthreads();
// or: // no barrier
// WHO: if (t % (2 * s) == 0)
// or: if (t < s)
