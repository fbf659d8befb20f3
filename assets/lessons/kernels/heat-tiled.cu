__global__ void heat(const int* in, int* out, int n) {
  __shared__ int s[8][8];
  int c = threadIdx.x, r = threadIdx.y, step = 6;
  int x = blockIdx.x * step + c - 1, y = blockIdx.y * step + r - 1;
  bool on = x >= 0 && x < n && y >= 0 && y < n;
  s[r][c] = on ? in[y * n + x] : 0;
  __syncthreads();
  if (on && c > 0 && c < 7 && r > 0 && r < 7)
    out[y * n + x] = (s[r][c-1] + s[r][c+1] + s[r-1][c] + s[r+1][c]) / 4;
}
// gridlens choices
// STEP: step = 6;
// or: step = 8;
// LOAD: s[r][c] = on ? in[y * n + x] : 0;
// or: if (on) s[r][c] = in[y * n + x];
