// How many elements are 128 or more?
__global__ void countBright(const int* in, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (in[i] >= 128)
    *count = *count + 1;
}
// gridlens choices
// ADD: *count = *count + 1;
// or: atomicAdd(count, 1);
