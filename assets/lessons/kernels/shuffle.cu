// A block is one warp.
__global__ void blockSum(const int* in, int* sums) {
  int t = threadIdx.x;
  int v = in[blockIdx.x * 32 + t];
  for (int s = 16; s > 0; s /= 2)
    v += __shfl_down_sync(0xffffffff, v, s);
  if (t == 0) sums[blockIdx.x] = v;
}
