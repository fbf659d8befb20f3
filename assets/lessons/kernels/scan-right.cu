__global__ void scan(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int j = 0; j <= i; ++j) sum += in[j];
  out[i] = sum;
}
