// Mistake: never looks at in[0].
__global__ void maximum(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0) return;
  float best = -INFINITY;
  for (int j = 1; j < n; j++) best = fmaxf(best, in[j]);
  *out = best;
}
