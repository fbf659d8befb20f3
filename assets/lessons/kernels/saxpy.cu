__global__ void saxpy(float a, const float* x, const float* y,
                      float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a * x[i] + y[i];
}
