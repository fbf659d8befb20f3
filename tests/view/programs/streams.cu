// Its argument picks the work: a pipeline in four streams from "pinned" or "pageable" memory, two streams that are
// "ordered" or "racing", or "many" short launches in forty streams.

#include <string>
#include <vector>

constexpr int kChunk = 1 << 18;

__global__ void scale(float* data) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = data[i] * 0.5f + 1;
}

void pipeline(float* host, float* device, const cudaStream_t* streams) {
  for (int i = 0; i < 4; ++i) {
    cudaMemcpyAsync(device + i * kChunk, host + i * kChunk, kChunk * sizeof(float), cudaMemcpyHostToDevice, streams[i]);
    scale<<<kChunk / 256, 256, 0, streams[i]>>>(device + i * kChunk);
    cudaMemcpyAsync(host + i * kChunk, device + i * kChunk, kChunk * sizeof(float), cudaMemcpyDeviceToHost, streams[i]);
  }
}

void handOver(float* host, float* device, const cudaStream_t* streams, bool waits) {
  cudaEvent_t copied;
  cudaEventCreate(&copied);
  cudaMemcpyAsync(device, host, kChunk * sizeof(float), cudaMemcpyHostToDevice, streams[0]);
  cudaEventRecord(copied, streams[0]);
  if (waits) cudaStreamWaitEvent(streams[1], copied);
  scale<<<kChunk / 256, 256, 0, streams[1]>>>(device);
}

int main(int, char** words) {
  const std::string work = words[1];
  cudaStream_t streams[40];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  std::vector<float> pageable(4 * kChunk);
  float *pinned, *device;
  cudaMallocHost(&pinned, 4 * kChunk * sizeof(float));
  cudaMalloc(&device, 4 * kChunk * sizeof(float));
  for (int i = 0; i < 4 * kChunk; ++i) pinned[i] = 1;
  if (work == "pinned" || work == "pageable") pipeline(work == "pinned" ? pinned : pageable.data(), device, streams);
  if (work == "ordered" || work == "racing") handOver(pinned, device, streams, work == "ordered");
  if (work == "many") {
    cudaMemset(device, 0, 40 * 32 * sizeof(float));
    for (int i = 0; i < 2400; ++i) scale<<<1, 32, 0, streams[i % 40]>>>(device + i % 40 * 32);
  }
  cudaDeviceSynchronize();
  cudaFree(device);
  cudaFreeHost(pinned);
}
