// Two products, a sum, and two copies that have no flops.

constexpr int kSide = 128;
constexpr int kTile = 16;
constexpr int kLength = 1 << 18;

__global__ void naive(const float* a, const float* b, float* c) {
  const int col = blockIdx.x * kTile + threadIdx.x, row = blockIdx.y * kTile + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < kSide; ++k) sum += a[row * kSide + k] * b[k * kSide + col];
  c[row * kSide + col] = sum;
}

__global__ void tiled(const float* a, const float* b, float* c) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int col = blockIdx.x * kTile + tx, row = blockIdx.y * kTile + ty;
  float sum = 0;
  for (int start = 0; start < kSide; start += kTile) {
    left[ty][tx] = a[row * kSide + start + tx];
    right[ty][tx] = b[(start + ty) * kSide + col];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  c[row * kSide + col] = sum;
}

__global__ void add(const float* a, const float* b, float* c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];
}

__global__ void gather(const float* in, float* out, int stride) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * stride % kLength];
}

int main() {
  float *a, *b, *c, *product;
  for (float** buffer : {&a, &b, &c, &product}) {
    const size_t bytes = (buffer == &product ? kSide * kSide : kLength) * sizeof(float);
    cudaMalloc(buffer, bytes);
    cudaMemset(*buffer, 0, bytes);
  }
  const dim3 grid(kSide / kTile, kSide / kTile), block(kTile, kTile);
  naive<<<grid, block>>>(a, b, product);
  tiled<<<grid, block>>>(a, b, product);
  add<<<kLength / 256, 256>>>(a, b, c);
  gather<<<kLength / 256, 256>>>(a, c, 1);
  gather<<<kLength / 256, 256>>>(a, c, 33);
  cudaDeviceSynchronize();
  for (float* buffer : {a, b, c, product}) cudaFree(buffer);
}
