// Ways to share out work other than one thread for each element, right and wrong.
#include <stdio.h>

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define EACH(i, count) for (int i = 0; i < (count); ++i)
#define STRIDED(i, count) for (int i = threadIdx.x; i < (count); i += blockDim.x)

__global__ void addOnce(int* a, int* b, int* sum) { *sum = *a + *b; }
__global__ void serial(float* out, int n) { EACH(i, n) out[i] = i; }
__global__ void byThread(float* out) { out[threadIdx.x] = 1; }
__global__ void byThread2D(float* out, int width) { out[threadIdx.y * width + threadIdx.x] = 1; }
__global__ void byThreadStrided(float* out, int n) { STRIDED(i, n) out[i] = 1; }
__global__ void byBlock(float* out) { out[blockIdx.x] = 1; }
__global__ void rowIsBlockY(float* out, int width) { if (X < width) out[blockIdx.y * width + X] = 1; }
__global__ void blockPerRow(float* out, const float* gain, int cols) { STRIDED(c, cols) out[blockIdx.x * cols + c] = gain[c]; }
__global__ void blockIsRow(float* out, int cols) { out[blockIdx.x * cols + threadIdx.x] = 1; }
__global__ void rowSums(const float* a, float* out, int rows, int cols) { if (X < rows) EACH(c, cols) out[X] += a[X * cols + c]; }
__global__ void columnSums(const float* a, float* out, int rows, int cols) { if (X < cols) EACH(r, rows) out[X] += a[r * cols + X]; }
__global__ void squareRowSums(const float* a, float* out, int n) { if (X < n) EACH(c, n) out[X] += a[X * n + c]; }
__global__ void squareColumns(const float* in, float* out, int width) { if (X < width) EACH(r, width) out[r * width + X] = in[r * width]; }
__global__ void mirror(const float* in, float* out, int width) { if (X < width) out[width - 1 - X] = in[X]; }
__global__ void lookUp(const unsigned char* in, int* out, const int* table, int n) { if (X < n) out[X] = table[in[X]]; }
__global__ void product(const float* a, const float* b, float* c, int heightA, int widthA, int widthB) {
  if (X < widthB && Y < heightA) EACH(k, widthA) c[Y * widthB + X] += a[Y * widthA + k] * b[k * widthB + X];
}
__global__ void count(int* total) { atomicAdd(total, 1); }
__device__ __noinline__ int ownIndex() { return X; }
__global__ void indexInCall(float* out, int n) { if (ownIndex() < n) out[ownIndex()] = 1; }
__device__ __noinline__ void fill(float* out, int thread, int n) {
  if (blockIdx.x * blockDim.x + thread < n) out[blockIdx.x * blockDim.x + thread] = 1;
}
__global__ void blockInCall(float* out, int n) { fill(out, threadIdx.x, n); }
__global__ void byThreadAloud(float* out) { printf("%f\n", out[threadIdx.x] = 1); }

__global__ void racyCount(int* total) { *total += 1; }
__global__ void serialOverruns(float* out, int n) { EACH(i, n + 1) out[i] = i; }
__global__ void noThreadIdxY(float* out, int width, int height) {
  const int y = blockIdx.y * blockDim.y;
  if (X < width && y < height) out[y * width + X] = 1;
}
__global__ void guardIsWidth(float* out, int width, int height) { if (X < width) out[X] = 1; }
__global__ void rowsUnguarded(const float* a, float* out, int rows, int cols) { EACH(c, cols) out[X] += a[X * cols + c]; }
__global__ void rowsGuardedByCols(const float* a, float* out, int rows, int cols) { if (X < cols) EACH(c, cols) out[X] += a[X * cols + c]; }
__global__ void allWriteRowSum(const float* a, float* out, int cols) { STRIDED(c, cols) out[blockIdx.x] += a[blockIdx.x * cols + c]; }
