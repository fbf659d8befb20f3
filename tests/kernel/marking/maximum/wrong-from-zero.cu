// Mistake: starts at 0, which is above every negative value.
__global__ void maximum(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0) return;
  float best = 0.0f;
  for (int j = 0; j < n; j++) best = fmaxf(best, in[j]);
  *out = best;
}
