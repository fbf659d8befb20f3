__global__ void product(const int* A, const int* B,
                        int* C, int n) {
  __shared__ int a[8][8], b[8][8];
  int tx = threadIdx.x, col = blockIdx.x * 8 + tx;
  int ty = threadIdx.y, row = blockIdx.y * 8 + ty;
  int sum = 0;
  for (int t = 0; t < n; t += 8) {
    a[ty][tx] = A[row * n + t + tx];
    b[ty][tx] = B[(t + ty) * n + col];
    __syncthreads(); // the tiles are full
    for (int k = 0; k < 8; ++k) sum += a[ty][k] * b[k][tx];
    __syncthreads(); // the tiles are used up
  }
  C[row * n + col] = sum;
}
// gridlens choices
// LOAD: B[(t + ty) * n + col];
// or: B[ty * n + col];
// FIRST: __syncthreads(); // the tiles are full
// or: // no barrier
// SECOND: __syncthreads(); // the tiles are used up
// or: // no barrier
