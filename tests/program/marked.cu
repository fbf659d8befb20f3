// The reference of marking_test.cpp, whose submissions are changed copies of it.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__global__ void scale(float* values, int count, float gain) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = i * gain;
}

int main(int, char** words) {
  const int count = atoi(words[1]);
  float gain = 0, sum = 0, *values;
  if (scanf("%f", &gain) != 1) return 1;
  cudaMallocManaged(&values, count * sizeof *values);
  scale<<<(count + 31) / 32, 32>>>(values, count, gain);
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) sum += values[i];
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  printf("clock %ld\nsum %.3f\n", now.tv_nsec, sum);
  cudaFree(values);
}
