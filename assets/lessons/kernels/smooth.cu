__constant__ int mask[3] = {1, 2, 1};

__global__ void smooth(const int* in, int* out, int n) {
  int i = threadIdx.x, sum = 0;
  for (int k = 0; k < 3; ++k) {
    int j = i + k - 1;
    if (j >= 0 && j < n) sum += mask[k] * in[j];
  }
  out[i] = sum;
}
