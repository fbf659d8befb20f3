__constant__ int mask[9] = {1, 2, 1, 2, 4, 2, 1, 2, 1};
__global__ void blur(const unsigned char* in, unsigned char* out, int w, int h) {
  int x = threadIdx.x, y = threadIdx.y, sum = 0;
  for (int k = 0; k < 9; ++k) {
    int c = x + k % 3 - 1, r = y + k / 3 - 1;
    int j = r * w + c;
    if (c >= 0 && c < w && r >= 0 && r < h)
      sum += mask[k] * in[j];
  }
  out[y * w + x] = sum / 16;
}
// gridlens choices
// CENTRE: c = x + k % 3 - 1, r = y + k / 3 - 1;
// or: c = x + k % 3, r = y + k / 3;
// GUARD: c >= 0 && c < w && r >= 0 && r < h
// or: j >= 0 && j < w * h
// or: c < w && r < h
