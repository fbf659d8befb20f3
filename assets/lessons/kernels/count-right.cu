__global__ void countBright(const int* in, int* count) {
  if (in[blockIdx.x * blockDim.x + threadIdx.x] >= 128) atomicAdd(count, 1);
}
