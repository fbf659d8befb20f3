__global__ void sumOfThree(const int* in, int* out) {
  int i = blockIdx.x * 8 + threadIdx.x;
  out[i] = in[i] + in[i + 1] + in[i + 2];
}
