__global__ void scale(const float* in, float* out, float factor, int n) {
  extern __shared__ float staged[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  staged[threadIdx.x] = in[i];
  out[i] = staged[threadIdx.x] * factor;
}

__global__ void fill(int* out, int n) { out[blockIdx.x * blockDim.x + threadIdx.x] = n; }
