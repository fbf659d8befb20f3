// out[i] = in[i] + in[i + 1] + in[i + 2]
__global__ void sumOfThree(const int* in, int* out) {
  __shared__ int s[10];
  int t = threadIdx.x, i = blockIdx.x * 8 + t;
  s[t] = in[i];
  if (t < 2) s[t + 8] = in[i + 8];
  __syncthreads();
  out[i] = s[t] + s[t + 1] + s[t + 2];
}
// gridlens choices
// SIZE: __shared__ int s[10];
// or: __shared__ int s[8];
// HALO: if (t < 2) s[t + 8] = in[i + 8];
// or: if (t < 1) s[t + 8] = in[i + 8];
// BARRIER: __syncthreads();
// or: if (t < 2) __syncthreads();
// or: // no barrier
