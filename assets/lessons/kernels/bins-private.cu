__global__ void histogram(const unsigned char* in, int* total, int n) {
  __shared__ int bins[8];
  int t = threadIdx.x, size = blockDim.x;
  for (int b = t; b < 8; b += size) bins[b] = 0;
  __syncthreads();
  for (int i = blockIdx.x * size + t; i < n; i += gridDim.x * size)
    atomicAdd(&bins[in[i] / 32], 1);
  __syncthreads();
  for (int b = t; b < 8; b += size) atomicAdd(&total[b], bins[b]);
}
// gridlens choices
// CLEAR: for (int b = t; b < 8; b += size) bins[b] = 0;
// or: if (t < 8) bins[t] = 0;
// STRIDE: i += gridDim.x * size
// or: i += size
