// Even elements need a root, and odd ones a quotient.
__global__ void twoJobs(const float* in, float* out) {
  int t = threadIdx.x;
  int i = t;
  if (t % 2 == 0) {
    out[i] = sqrtf(in[i]);
  } else {
    out[i] = 100 / (in[i] + 1);
  }
}
// gridlens choices
// ELEMENT: int i = t;
// or: int i = t % 32 * 2 + t / 32;
// or: int i = 63 - t;
// BRANCH: if (t % 2 == 0)
// or: if (t < 16)
// or: if (t < 32)
