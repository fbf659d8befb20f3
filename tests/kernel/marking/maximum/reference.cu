// Reference: one thread finds the largest value.
__global__ void maximum(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0) return;
  float best = in[0];
  for (int j = 1; j < n; j++) best = fmaxf(best, in[j]);
  *out = best;
}
