#include <cstdio>
__global__ void work(float* v) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = v[i];
  for (int k = 0; k < 160; ++k) x = sqrtf(x + 2);
  v[i] = x;
}

int main() {
  const int n = 1 << 18, bytes = n * sizeof(float);
  cudaStream_t streams[4];
  for (cudaStream_t& s : streams) cudaStreamCreate(&s);
  float *host, *data;
  cudaMalloc(&data, 4 * bytes);
  cudaMallocHost(&host, 4 * bytes);
  for (int i = 0; i < 4 * n; ++i) host[i] = 0;
  for (int c = 0; c < 4; ++c) {
    float *h = host + c * n, *d = data + c * n;
    cudaStream_t s = streams[c];
    cudaMemcpyAsync(d, h, bytes, cudaMemcpyHostToDevice, s);
    work<<<n / 256, 256, 0, s>>>(d);
    cudaMemcpyAsync(h, d, bytes, cudaMemcpyDeviceToHost, s);
  }
  cudaDeviceSynchronize();
  for (int c = 0; c < 4; ++c) printf("%g ", host[c * n]);
}
// gridlens choices
// MEMORY: cudaMallocHost(&host, 4 * bytes);
// or: host = new float[4 * n];
// STREAM: s = streams[c];
// or: s = streams[0];
// LAUNCH: <<<n / 256, 256, 0, s>>>
// or: <<<n / 256, 256, 0, streams[0]>>>
