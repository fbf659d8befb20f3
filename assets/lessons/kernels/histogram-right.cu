__global__ void histogram(const int* in, int* total) {
  atomicAdd(&total[in[blockIdx.x * blockDim.x + threadIdx.x] % 4], 1);
}
