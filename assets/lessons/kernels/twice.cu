__global__ void twice(int* v) { v[threadIdx.x] *= 2; }
