// Kernels for the views of a block. The tests name some of their lines.
__device__ int warpSum(int v) {
  for (int d = 16; d > 0; d >>= 1)
    v += __shfl_down_sync(0xffffffff, v, d);
  return v;
}

__global__ void shuffles(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int total = warpSum(i < n ? in[i] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

__global__ void atomicSum(const int* in, int* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

// Each thread loads more than reaches any one of its outputs, through a local array and a vector.
__global__ void pairs(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 four = reinterpret_cast<const float4*>(in)[i];
  float kept[4] = {four.x, four.y, four.z, four.w};
  out[2 * i] = kept[n % 4];
  out[2 * i + 1] = four.z + four.w;
}

__global__ void parity(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int v = in[i];
  if (i % 2 == 0) {
    v = v * 3;
  } else {
    v = v + 100;
  }
  int2 both = make_int2(v, i);
  out[i] = both.x;
}

// The corners of the halo are never written.
__global__ void cross(const float* in, float* out, int width, int height) {
  __shared__ float halo[6][6];
  int x = blockIdx.x * 4 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
  for (int j = threadIdx.y; j < 6; j += 4)
    for (int i = threadIdx.x; i < 6; i += 4) {
      int gx = blockIdx.x * 4 + i - 1, gy = blockIdx.y * 4 + j - 1;
      if (i % 5 == 0 && j % 5 == 0) continue;
      halo[j][i] = gx >= 0 && gy >= 0 && gx < width && gy < height ? in[gy * width + gx] : 0;
    }
  __syncthreads();
  int i = threadIdx.x + 1, j = threadIdx.y + 1;
  if (x < width && y < height)
    out[y * width + x] = halo[j][i] + halo[j - 1][i] + halo[j + 1][i] + halo[j][i - 1] + halo[j][i + 1];
}

__global__ void noSecondBarrier(const float* A, const float* B, float* C, int n) {
  __shared__ float a[8][8], b[8][8];
  int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 8 + threadIdx.x;
  float sum = 0;
  for (int t = 0; t < n; t += 8) {
    a[threadIdx.y][threadIdx.x] = A[row * n + t + threadIdx.x];
    b[threadIdx.y][threadIdx.x] = B[(t + threadIdx.y) * n + col];
    __syncthreads();
    for (int k = 0; k < 8; ++k) sum += a[threadIdx.y][k] * b[k][threadIdx.x];
  }
  C[row * n + col] = sum;
}

__global__ void castBytes(const float* in, float* out, int n) {
  extern __shared__ char raw[];
  float* values = reinterpret_cast<float*>(raw);
  values[threadIdx.x] = in[threadIdx.x] + 0.5f;
  __syncthreads();
  out[threadIdx.x] = values[blockDim.x - 1 - threadIdx.x];
}

__global__ void endless(int* out, int n) {
  __shared__ int turns;
  while (n > 0) {
    if (threadIdx.x == 0) turns = out[0]++;
    __syncthreads();
    out[threadIdx.x + 1] = turns;
    __syncthreads();
  }
}
