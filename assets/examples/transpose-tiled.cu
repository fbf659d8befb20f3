// A warp reads a row, and writes a row too: the tile turns it.
// With PAD = 0, a column of the tile lies in one bank.
// Blocks must be TILE x TILE.
#define TILE 32

template <int PAD>
__global__ void transposeTiled(const float* in, float* out,
                               int width, int height) {
  __shared__ float tile[TILE][TILE + PAD];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * TILE + tx;
  int y = blockIdx.y * TILE + ty;
  if (x < width && y < height) tile[ty][tx] = in[y * width + x];
  __syncthreads();
  x = blockIdx.y * TILE + tx;
  y = blockIdx.x * TILE + ty;
  if (x < height && y < width) out[y * height + x] = tile[tx][ty];
}

template __global__ void transposeTiled<0>(const float*, float*, int, int);
template __global__ void transposeTiled<1>(const float*, float*, int, int);
