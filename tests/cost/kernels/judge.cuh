// Times rivals with events, and prints "family/name milliseconds". The same source runs on a GPU and in gridlens.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kMega = 1 << 20;

// A GPU needs many launches for a steady time. The first argument of the program gives their number.
inline int launchesInBatch = 1;

template <class Launch>
float batchMs(int launches, Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  for (int i = 0; i < launches; ++i) launch();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return milliseconds;
}

// The median of seven batches, less the time between events with nothing in between.
template <class Launch>
void judge(const char* name, Launch launch) {
  std::vector<float> times(launchesInBatch > 1 ? 7 : 1);
  for (float& time : times) time = (batchMs(launchesInBatch, launch) - batchMs(0, launch)) / launchesInBatch;
  std::sort(times.begin(), times.end());
  if (cudaGetLastError() != cudaSuccess) std::exit(1);
  std::printf("%s %.5g\n", name, times[times.size() / 2]);
}
#define JUDGE(name, ...) judge(name, [&] { __VA_ARGS__; })

template <class T>
struct Array {
  // Whole numbers below `range`, in no order.
  explicit Array(int count, unsigned range = 0) {
    cudaMalloc(&data, count * sizeof(T));
    cudaMemset(data, 0, count * sizeof(T));
    if (range == 0) return;
    std::vector<T> values(count);
    unsigned long long state = count;
    for (T& value : values) {
      state = state * 6364136223846793005ULL + 1442695040888963407ULL;
      value = static_cast<T>(static_cast<unsigned>(state >> 33) % range);
    }
    cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data); }
  operator T*() const { return data; }

  T* data = nullptr;
};

__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int globalY() { return blockIdx.y * blockDim.y + threadIdx.y; }
