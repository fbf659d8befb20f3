// Reference: the logarithm of an entry, which needs small indices and positive values.
__global__ void gather(const int* index, const float* table, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = logf(table[index[i]]);
}
