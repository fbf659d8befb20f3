// Kernels that launch kernels, and the usual mistakes with them. Needs -rdc=true.
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void sum(const int* data, int count, int* total) {
  for (int i = 0; i < count; ++i) *total += data[i];
}

__global__ void fillThenAdd(int* data, int* total, bool waits) {
  data[threadIdx.x] = threadIdx.x;
  if (waits) __syncthreads();
  if (threadIdx.x != 0) return;
  sum<<<1, 1, 0, cudaStreamTailLaunch>>>(data, 64, total);
  add<<<1, 64>>>(data, 1);
  add<<<1, 64>>>(data, 2);
}

__global__ void sort(int* data, int count) {
  if (count < 2) return;
  int below = 0;
  for (int i = 0; i < count; ++i) {
    if (data[i] > data[count - 1]) continue;
    const int value = data[i];
    data[i] = data[below];
    data[below++] = value;
  }
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  sort<<<1, 1, 0, stream>>>(data, below - 1);
  sort<<<1, 1, 0, cudaStreamFireAndForget>>>(data + below, count - below);
  cudaStreamDestroy(stream);
}

__global__ void readsEarly(int* data, int* total) {
  add<<<1, 64>>>(data, 5);
  *total = data[3];
}

__global__ void eachBlockAdds(int* data, int step) { add<<<1, 32>>>(data + blockIdx.x * step, 1); }

__global__ void countDown(int* total, int left) {
  ++*total;
  if (left > 1) countDown<<<1, 1, 0, cudaStreamTailLaunch>>>(total, left - 1);
}

__global__ void endless(int* total) { endless<<<1, 1>>>(total); }

__global__ void tooLarge(int* data) {
  add<<<1, 2048>>>(data, 1);
  const cudaError_t error = cudaGetLastError();
  printf("%s %d ", cudaGetErrorString(error), cudaGetLastError());
}

__global__ void overruns(int* data) { add<<<1, 65>>>(data, 1); }

__global__ void passesShared(int* total, bool isShared) {
  __shared__ int tile[1];
  tile[0] = 4;
  int* block;
  cudaMalloc(&block, sizeof(int));
  *block = 9;
  sum<<<1, 1>>>(isShared ? tile : block, 1, total);
}

__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void many(int* total, int times = 1) {
  for (int i = 0; i < times; ++i) count<<<1, 1>>>(total);
}

__global__ void setOwnAndFirst(int* data, int own) {
  data[own] = -1;
  data[0] = 7;
}
__global__ void eachBlockSets(int* data) { setOwnAndFirst<<<1, 1>>>(data, blockIdx.x + 1); }

int main(int, char** argv) {
  const std::string name = argv[1];
  int *data, *total;
  cudaMallocManaged(&data, 64 * sizeof(int));
  cudaMallocManaged(&total, sizeof(int));
  for (int i = 0; i < 64; ++i) data[i] = i * 37 % 64;
  *total = 0;
  if (name == "in-order" || name == "no-barrier") fillThenAdd<<<1, 64>>>(data, total, name == "in-order");
  if (name == "sort") sort<<<1, 1>>>(data, 64);
  if (name == "reads-early") readsEarly<<<1, 1>>>(data, total);
  if (name == "apart" || name == "overlap") eachBlockAdds<<<2, 1>>>(data, name == "apart" ? 32 : 31);
  if (name == "same-value") eachBlockSets<<<2, 1>>>(data);
  if (name == "chain") countDown<<<1, 1>>>(total, 3000);
  if (name == "endless") endless<<<1, 1>>>(total);
  if (name == "too-large") tooLarge<<<1, 1>>>(data);
  if (name == "overrun") overruns<<<1, 1>>>(data);
  if (name == "heap" || name == "shared") passesShared<<<1, 1>>>(total, name == "shared");
  if (name == "loop") many<<<1, 1>>>(total, 3000);
  if (name == "raised") cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 8192);
  if (name == "many" || name == "raised") many<<<32, 128>>>(total);
  if (name == "no-wait" || name == "other-half") eachBlockAdds<<<1, 1>>>(data, 0);
  // The child leaves the second half of the page alone.
  for (int i = 32; i < 64 && (name == "no-wait" || name == "other-half"); ++i) ++data[i];
  if (name != "no-wait") cudaDeviceSynchronize();
  printf("%d %d %d", *total, data[1], data[63]);
}
