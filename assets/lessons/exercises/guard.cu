#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef SOLUTION
  if (i >= n) return;
#else
  // TODO: keep the spare threads out
#endif
  out[i] = in[i] * in[i];
}

int main(int argc, char** argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  std::vector<float> in(n), out(n);
  for (int i = 0; i < n; i++) in[i] = i % 9 + 1;
  float* d_in;
  cudaMalloc(&d_in, n * sizeof(float));
  cudaMemcpy(d_in, in.data(), n * sizeof(float),
             cudaMemcpyHostToDevice);
  float* d_out;
  cudaMalloc(&d_out, n * sizeof(float));

  int threads = 32;
#ifdef SOLUTION
  int blocks = (n + threads - 1) / threads;
#else
  int blocks = n / threads;  // TODO: enough for every n
#endif
  square<<<blocks, threads>>>(d_in, d_out, n);

  cudaMemcpy(out.data(), d_out, n * sizeof(float),
             cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < n; i++) sum += out[i];
  printf("first %.0f, last %.0f, sum %.0f\n",
         out[0], out[n - 1], sum);
  cudaFree(d_in);
  cudaFree(d_out);
}
