#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void reverse(const float* in, float* out, int n) {
#ifdef SOLUTION
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride)
    out[i] = in[n - 1 - i];
#else
  // TODO: make this a loop
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[n - 1 - i];
#endif
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 300;
  std::vector<float> in(n), out(n);
  for (int i = 0; i < n; i++) in[i] = i % 11 + 1;
  float* d_in;
  cudaMalloc(&d_in, n * sizeof(float));
  cudaMemcpy(d_in, in.data(), n * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_out;
  cudaMalloc(&d_out, n * sizeof(float));

  reverse<<<2, 32>>>(d_in, d_out, n);

  cudaMemcpy(out.data(), d_out, n * sizeof(float),
             cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += out[i];
  printf("first %.0f, last %.0f, sum %.0f\n",
         out[0], out[n - 1], sum);
  cudaFree(d_in);
  cudaFree(d_out);
}
