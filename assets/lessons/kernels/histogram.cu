// Counts the elements by their remainder modulo 4.
__global__ void histogram(const int* in, int* total) {
  __shared__ int bins[4];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t < 4) bins[t] = 0;
  __syncthreads();
  atomicAdd(&bins[in[i] % 4], 1);
  __syncthreads(); // all have counted
  if (t < 4) atomicAdd(&total[t], bins[t]);
}
// gridlens choices
// COUNT: atomicAdd(&bins[in[i] % 4], 1);
// or: bins[in[i] % 4] += 1;
// BARRIER: __syncthreads(); // all have counted
// or: // no barrier
// MERGE: atomicAdd(&total[t], bins[t]);
// or: total[t] += bins[t];
