#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE 32

__global__ void transpose(const float* in, float* out,
                          int width, int height) {
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * TILE + tx;
  int y = blockIdx.y * TILE + ty;
#ifdef SOLUTION
  __shared__ float tile[TILE][TILE + 1];
  if (x < width && y < height)
    tile[ty][tx] = in[y * width + x];
  __syncthreads();
  int outX = blockIdx.y * TILE + tx;
  int outY = blockIdx.x * TILE + ty;
  if (outX < height && outY < width)
    out[outY * height + outX] = tile[tx][ty];
#else
  // TODO: go through a tile in shared memory
  if (x < width && y < height)
    out[x * height + y] = in[y * width + x];
#endif
}

int main(int argc, char** argv) {
  int width = argc > 1 ? atoi(argv[1]) : 64;
  int height = argc > 2 ? atoi(argv[2]) : 64;
  int n = width * height;
  std::vector<float> in(n), out(n);
  for (int i = 0; i < n; i++) in[i] = i % 1009;
  float* d_in;
  cudaMalloc(&d_in, n * sizeof(float));
  cudaMemcpy(d_in, in.data(), n * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_out;
  cudaMalloc(&d_out, n * sizeof(float));

  dim3 block(TILE, TILE);
  dim3 grid((width + block.x - 1) / block.x,
            (height + block.y - 1) / block.y);
  transpose<<<grid, block>>>(d_in, d_out, width, height);

  cudaMemcpy(out.data(), d_out, n * sizeof(float),
             cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += out[i];
  printf("first %.0f, last %.0f, sum %.0f\n",
         out[0], out[n - 1], sum);
  cudaFree(d_in);
  cudaFree(d_out);
}
