// Right: goes by way of log2f.
__global__ void gather(const int* index, const float* table, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = log2f(table[index[i]]) * 0.69314718f;
}
