// The device functions of cuRAND are a second way to the numbers of its host API.
#include <curand.h>
#include <curand_kernel.h>

#include <cstdio>
#include <string>

__global__ void countEqual(const float* numbers, int* equal) {
  curandStatePhilox4_32_10_t state;
  curand_init(1234, threadIdx.x, 0, &state);
  const float4 four = curand_uniform4(&state);
  atomicAdd(equal, numbers[4 * threadIdx.x] == four.x && numbers[4 * threadIdx.x + 3] == four.w);
}

int main(int, char** words) {
  const std::string scenario = words[1];
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandSetPseudoRandomGeneratorSeed(generator, 1234);
  float host[64], *numbers;
  int* equal;
  cudaMalloc(&numbers, sizeof host), cudaMallocManaged(&equal, sizeof(int));
  *equal = 0;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (scenario == "race") curandSetStream(generator, stream);
  printf("%d ", curandGenerateUniform(generator, scenario == "host" ? host : numbers, scenario == "long" ? 65 : 64));
  if (scenario == "host" || scenario == "long") return 0;
  countEqual<<<1, 16>>>(numbers, equal);
  cudaDeviceSynchronize();
  printf("%d ", *equal);
  if (scenario == "type") printf("%d ", curandSetQuasiRandomGeneratorDimensions(generator, 2));
  if (scenario == "odd") {
    curandGenerator_t plain;
    curandCreateGenerator(&plain, CURAND_RNG_PSEUDO_XORWOW);
    printf("%d ", curandGenerateNormal(plain, numbers, 63, 0, 1));
  }
  if (scenario == "handle") printf("%d ", curandGenerateUniform(nullptr, numbers, 64));
  printf("%d", curandDestroyGenerator(generator));
}
