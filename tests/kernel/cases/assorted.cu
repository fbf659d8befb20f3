#include <assert.h>
#include <stdio.h>

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#define Z (blockIdx.z * blockDim.z + threadIdx.z)

struct Matrix { int width, height; float* elements; };
__device__ int table[16];

__global__ void add(int* a, int* total, int* b, int howMany) { if (X < howMany) total[X] = a[X] + b[X]; }
__global__ void byValue(const Matrix from, Matrix to, float gain) {
  if (X < to.width && Y < to.height) to.elements[Y * to.width + X] = from.elements[Y * from.width + X] * gain;
}
__global__ void square(float* m, int N) { if (X < N && Y < N) m[Y * N + X] = 1; }
__global__ void cube(short* cells, int nx, int ny, int nz) { if (X < nx && Y < ny && Z < nz) cells[(Z * ny + Y) * nx + X] = 1; }
__global__ void invert(uchar4* image, size_t numCols, size_t numRows) {
  if (X >= numCols || Y >= numRows) return;
  uchar4 p = image[Y * numCols + X];
  image[Y * numCols + X] = make_uchar4(255 - p.x, 255 - p.y, 255 - p.z, p.w);
}
__global__ void histogram(const unsigned char* in, unsigned* hist, int n) { if (X < n) atomicAdd(&hist[in[X]], 1); }
__global__ void racySum(const int* in, int* sum, int n) { if (X < n) *sum += in[X]; }
__global__ void halves(float2* out, int n) { if (X < n) out[X].x = 1; }
__global__ void sharesElements(float2* out, int n) { if (X < 2 * n) ((float*)out)[X] = 1; }
__global__ void wide(float* out, int n) { if (4 * X < n) ((float4*)out)[X] = make_float4(1, 2, 3, 4); }
__global__ void twice(volatile int* out, int n) { if (X < n) { out[X] = 1; out[X] = 2; } }
__global__ void hello() { printf("hello from %d\n", X); }
__global__ void fillTable() { table[X] = X; }
__global__ void endless(int* out, volatile int step) {
  __shared__ volatile int flag;
  flag = 0;
  while (flag == 0) {}
  out[X] = step;
}
__global__ void askew(char* out) { *(int*)(out + 1 + 4 * X) = 1; }
__global__ void spills(int* out, int n) {
  extern __shared__ int part[];
  part[threadIdx.x] = 1;
  __syncthreads();
  if (X < n) out[X] = part[0];
}
__global__ void asserts(int* out) { assert(X != 3); out[X] = 1; }
__global__ void textured(float* out, cudaTextureObject_t image) { out[X] = tex1Dfetch<float>(image, X); }
__global__ void jagged(float** rows) { rows[0][X] = 1; }
__global__ void accelerate(float2* bodies, int n) { if (X < n) bodies[X].y += bodies[X].x; }
