__global__ void reverse(const int* in, int* out) {
  __shared__ int s[8];
  int t = threadIdx.x, i = blockIdx.x * 8 + t;
  s[t] = in[i];
  __syncthreads();
  out[i] = s[7 - t];
}
// gridlens choices
// BARRIER: __syncthreads();
// or: // no barrier
