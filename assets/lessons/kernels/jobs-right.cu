__global__ void twoJobs(const float* in, float* out) {
  int i = threadIdx.x;
  out[i] = i % 2 == 0 ? sqrtf(in[i]) : 100 / (in[i] + 1);
}
