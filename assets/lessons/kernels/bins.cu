__global__ void histogram(const unsigned char* in, int* total) {
  int v = in[blockIdx.x * blockDim.x + threadIdx.x];
  int bin = v / 32;
  atomicAdd(&total[bin], 1);
}
// gridlens choices
// BIN: v / 32;
// or: v * 8 / 255;
