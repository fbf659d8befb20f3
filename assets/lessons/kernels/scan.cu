__global__ void scan(const int* in, int* out) {
  __shared__ int s[8];
  int t = threadIdx.x, i = blockIdx.x * 8 + t;
  s[t] = in[i];
  for (int d = 1; d < 8; d *= 2) {
    __syncthreads();
    int left = t >= d ? s[t - d] : 0;
    __syncthreads(); // all have read
    s[t] += left;
  }
  out[i] = s[t];
}
// gridlens choices
// LOOP: d *= 2
// or: d += 1
// WHO: t >= d
// or: t > d
// BARRIER: __syncthreads(); // all have read
// or: // no barrier
