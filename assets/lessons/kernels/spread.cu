__global__ void spread(const float* in, float* out,
                       int stride) {
  __shared__ float s[128];
  int t = threadIdx.x;
  s[t * stride] = in[t];
  __syncthreads();
  out[t] = s[(31 - t) * stride];
}
