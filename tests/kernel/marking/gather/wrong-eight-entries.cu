// Mistake: reaches only half of the table.
__global__ void gather(const int* index, const float* table, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = logf(table[index[i] % 8]);
}
