// Copies and kernels in four streams or in one, from pinned or pageable memory, and calls of cuBLAS.

#include <cublas_v2.h>

#include "judge.cuh"

constexpr int kStreams = 4;
constexpr int kChunk = kMega;

__global__ void work(float* data) {
  float x = data[globalX()];
  for (int i = 0; i < 256; ++i) x = x * 0.5f + 1;
  data[globalX()] = x;
}

void pipeline(float* host, float* device, const cudaStream_t* streams, int used) {
  for (int i = 0; i < kStreams; ++i) {
    const cudaStream_t stream = streams[i % used];
    cudaMemcpyAsync(device + i * kChunk, host + i * kChunk, kChunk * sizeof(float), cudaMemcpyHostToDevice, stream);
    work<<<kChunk / 256, 256, 0, stream>>>(device + i * kChunk);
    cudaMemcpyAsync(host + i * kChunk, device + i * kChunk, kChunk * sizeof(float), cudaMemcpyDeviceToHost, stream);
  }
  cudaDeviceSynchronize();
}

int main(int count, char** words) {
  if (count > 1) launchesInBatch = std::atoi(words[1]);
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  Array<float> device(kStreams * kChunk);
  std::vector<float> pageable(kStreams * kChunk);
  float* pinned = nullptr;
  cudaMallocHost(&pinned, pageable.size() * sizeof(float));
  std::fill_n(pinned, pageable.size(), 0);
  JUDGE("pinned/one_stream", pipeline(pinned, device, streams, 1));
  JUDGE("pinned/four_streams", pipeline(pinned, device, streams, kStreams));
  JUDGE("pageable/one_stream", pipeline(pageable.data(), device, streams, 1));
  JUDGE("pageable/four_streams", pipeline(pageable.data(), device, streams, kStreams));

  cublasHandle_t blas;
  cublasCreate(&blas);
  const float one = 1, zero = 0;
  float* const a = device;
  for (const int n : {256, 1024}) {
    JUDGE(n == 256 ? "sgemm/256" : "sgemm/1024",
          cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a + kChunk, n, &zero, a + 2 * kChunk, n));
  }
  JUDGE("saxpy/2M", cublasSaxpy(blas, 2 * kChunk, &one, a, 1, a + 2 * kChunk, 1));
  cublasDestroy(blas);
  cudaFreeHost(pinned);
}
