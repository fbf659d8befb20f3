__global__ void iterate(const float* in, float* out, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i];
  for (int k = 0; k < rounds; ++k) v = v * 0.9f + 0.1f;
  out[i] = v;
}
// gridlens choices
// INDEX: blockIdx.x * blockDim.x + threadIdx.x;
// or: threadIdx.x * gridDim.x + blockIdx.x;
// NUMBERS: v * 0.9f + 0.1f;
// or: v * 0.9 + 0.1;
