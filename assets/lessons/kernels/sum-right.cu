__global__ void blockSum(const int* in, int* sums) {
  atomicAdd(&sums[blockIdx.x], in[blockIdx.x * blockDim.x + threadIdx.x]);
}
