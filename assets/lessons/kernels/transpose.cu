__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][32];
  int tx = threadIdx.x, x0 = blockIdx.x * 32;
  int ty = threadIdx.y, y0 = blockIdx.y * 32;
  tile[ty][tx] = in[(y0 + ty) * n + x0 + tx];
  __syncthreads();
  out += x0 * n + y0;
  out[ty * n + tx] = tile[tx][ty];
}
// gridlens choices
// TILE: tile[32][32];
// or: tile[33][32];
// or: tile[32][34];
// or: tile[32][33];
// STORE: out[ty * n + tx] = tile[tx][ty];
// or: out[tx * n + ty] = tile[ty][tx];
