__global__ void gather(const float* in, float* out,
                       int stride, int offset) {
  int i = threadIdx.x;
  out[i] = in[offset + i * stride];
}
