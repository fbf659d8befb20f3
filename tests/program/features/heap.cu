// malloc, free, new and delete in kernels, and the usual mistakes with them.
#include <cstdio>
#include <string>

struct Node {
  int value;
  Node* next;
};
__device__ Node* lists[64];

__global__ void build() {
  for (int i = 0; i <= threadIdx.x % 4; ++i) lists[threadIdx.x] = new Node{i + 1, lists[threadIdx.x]};
}

__global__ void consume(int* total) {
  for (Node* node = lists[63 - threadIdx.x]; node;) {
    Node* const next = node->next;
    atomicAdd(total, node->value);
    delete node;
    node = next;
  }
}

// Fails on a GPU if the threads together take more than the heap has.
__global__ void scratch(int* total, int count) {
  int* const own = new int[count];
  for (int i = 0; i < count; i += 64) own[i] = i;
  atomicAdd(total, own[count - 64] == count - 64);
  delete[] own;
}

__global__ void hoard(int* total, size_t bytes) {
  void* const block = malloc(bytes);
  lists[threadIdx.x] = static_cast<Node*>(block);
  atomicAdd(total, block != nullptr);
}

__global__ void mistake(int* total, int written, int read, int frees) {
  volatile int* const own = static_cast<int*>(malloc(5 * sizeof(int)));
  own[written] = 7;
  for (int i = 0; i < frees; ++i) free(const_cast<int*>(own));
  if (read >= 0) *total = 2 * own[read];
}

__global__ void share(int* total) {
  __shared__ int* common;
  if (threadIdx.x == 0) common = new int[64];
  __syncthreads();
  common[threadIdx.x] = 1;
  atomicAdd(total, common[63 - threadIdx.x]);
}

int main(int, char** words) {
  const std::string scenario = words[1];
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  if (scenario == "lists") build<<<1, 64>>>(), consume<<<1, 64>>>(total);
  if (scenario == "scratch") scratch<<<128, 64>>>(total, 1024);
  for (int i = 0; i < 4 && scenario == "turns"; ++i) scratch<<<8, 64>>>(total, 2048);
  if (scenario == "larger") cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
  if (scenario == "full" || scenario == "larger" || scenario == "copy") hoard<<<1, 32>>>(total, 1 << 20);
  if (scenario == "overrun") mistake<<<1, 1>>>(total, 5, -1, 1);
  if (scenario == "freed") mistake<<<1, 1>>>(total, 0, 0, 1);
  if (scenario == "twice") mistake<<<1, 1>>>(total, 0, -1, 2);
  if (scenario == "unwritten") mistake<<<1, 1>>>(total, 0, 1, 0);
  if (scenario == "race") share<<<1, 64>>>(total);
  cudaDeviceSynchronize();
  if (scenario == "copy") {
    Node *pointer, node;
    cudaMemcpyFromSymbol(&pointer, lists, sizeof pointer);
    cudaMemcpy(&node, pointer, sizeof node, cudaMemcpyDeviceToHost);
  }
  printf("%d", *total);
}
