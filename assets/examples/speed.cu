// The kernels that `gridlens bench` times. Its plain loops include this file for the first two functions.
#ifndef __CUDACC__
#define __device__
#endif

__device__ inline unsigned char around(const unsigned char* in, int x, int y, int width, int height) {
  int sum = 0, count = 0;
  for (int row = y - 2; row <= y + 2; ++row)
    for (int col = x - 2; col <= x + 2; ++col)
      if (row >= 0 && row < height && col >= 0 && col < width) sum += in[row * width + col], ++count;
  return sum / count;
}

// Fixed point, so that both sides get the same picture.
__device__ inline int escape(int x, int y, int width, int height) {
  const int cr = x * 12288 / width - 8192, ci = y * 8192 / height - 4096;
  int re = 0, im = 0, step = 0;
  for (; step < 256 && re * re + im * im <= 4 << 24; ++step) {
    const int next = ((re * re - im * im) >> 12) + cr;
    im = (re * im >> 11) + ci;
    re = next;
  }
  return step;
}

#ifdef __CUDACC__
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = around(in, x, y, width, height);
}

__global__ void mandelbrot(int* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = escape(x, y, width, height);
}

constexpr int kTile = 16;

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int col = blockIdx.x * kTile + tx, row = blockIdx.y * kTile + ty;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    left[ty][tx] = row < n && start + tx < n ? a[row * n + start + tx] : 0;
    right[ty][tx] = col < n && start + ty < n ? b[(start + ty) * n + col] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
#endif
