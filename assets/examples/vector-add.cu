// Set offset to 1, or stride to 2, and watch
// how many sectors a warp's store touches.
__global__ void vectorAdd(const float* a, const float* b,
                          float* c, int n,
                          int offset, int stride) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int i = id * stride + offset;
  if (i < n) c[i] = a[i] + b[i];
}
