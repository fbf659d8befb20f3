// C = A * B in tiles; A is M x K and B is K x N.
// Blocks must be TILE x TILE.
#define TILE 4

__global__ void product(const float* A, const float* B,
                        float* C, int M, int N, int K) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;
  float sum = 0;
  for (int t = 0; t < K; t += TILE) {
    bool inA = row < M && t + tx < K;
    bool inB = col < N && t + ty < K;
    a[ty][tx] = inA ? A[row * K + t + tx] : 0;
    b[ty][tx] = inB ? B[(t + ty) * N + col] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; ++k)
      sum += a[ty][k] * b[k][tx];
    __syncthreads();
  }
  if (row < M && col < N) C[row * N + col] = sum;
}
