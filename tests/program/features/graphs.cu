// Graphs, pools and printf. The argument picks a scenario.
#include <cstdint>
#include <cstdio>
#include <string>

__global__ void add(int* cells, int amount) { cells[threadIdx.x] += amount; }
__global__ void sum(int* out, const int* first, const int* second) { out[threadIdx.x] = first[threadIdx.x] + second[threadIdx.x]; }
__global__ void count() { printf("line %d\n", blockIdx.x * blockDim.x + threadIdx.x); }
__global__ void words(char* global) {
  __shared__ char shared[2];
  char local[3] = {};
  local[threadIdx.x] = 'l';
  shared[0] = 's';
  global[0] = 'g';
  shared[1] = global[1] = 0;
  printf("%s %s %s\n", local, shared, global);
  global[0] = 'x';
}

constexpr size_t kBytes = 4 * sizeof(int);
int *a, *b, *seen;
cudaStream_t stream, side;
cudaGraph_t graph;
cudaGraphExec_t ready;

void show(void*) { printf("%d ", seen[3]); }
void say(cudaError_t error) { printf("%s ", cudaGetErrorName(error)); }

void launchAndWait() {
  cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
}

void captureFork(int amount) {
  cudaEvent_t forked, joined;
  cudaEventCreate(&forked);
  cudaEventCreate(&joined);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaEventRecord(forked, stream);
  cudaStreamWaitEvent(side, forked);
  add<<<1, 4, 0, stream>>>(a, amount);
  add<<<1, 4, 0, side>>>(b, 10);
  cudaEventRecord(joined, side);
  cudaStreamWaitEvent(stream, joined);
  sum<<<1, 4, 0, stream>>>(a, a, b);
  cudaMemcpyAsync(seen, a, kBytes, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, show, nullptr);
  cudaStreamEndCapture(stream, &graph);
}

void captured() {
  captureFork(1);
  size_t nodes, roots;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  printf("%zu %zu: ", nodes, roots);
  cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(ready, side);
  launchAndWait();
  captureFork(100);
  cudaGraphExecUpdateResultInfo info;
  cudaGraphExecUpdate(ready, graph, &info);
  launchAndWait();
  cudaGraphExecDestroy(ready);
}

// Without its edge, the copy races with the kernel.
void byHand(bool hasEdge) {
  cudaGraphNode_t fill, kernel, copy, host, whole;
  cudaGraphCreate(&graph, 0);
  const cudaMemsetParams fives{a, 0, 5, sizeof(int), 4, 1};
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &fives);
  int amount = 2;
  void* arguments[] = {&a, &amount};
  const cudaKernelNodeParams launch{(void*)add, dim3(1), dim3(4), 0, arguments, nullptr};
  cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch);
  amount = 30;
  cudaGraphAddMemcpyNode1D(&copy, graph, hasEdge ? &kernel : &fill, 1, seen, a, kBytes, cudaMemcpyDeviceToHost);
  const cudaHostNodeParams call{show, nullptr};
  cudaGraphAddHostNode(&host, graph, &copy, 1, &call);
  cudaGraphInstantiate(&ready, graph, 0);
  launchAndWait();
  cudaGraphExecKernelNodeSetParams(ready, kernel, &launch);
  launchAndWait();
  cudaGraphNodeSetEnabled(ready, kernel, 0);
  launchAndWait();
  cudaGraph_t outer, clone;
  cudaGraphCreate(&outer, 0);
  cudaGraphAddChildGraphNode(&whole, outer, nullptr, 0, graph);
  cudaGraphClone(&clone, outer);
  cudaGraphInstantiate(&ready, clone, 0);
  launchAndWait();
}

void mistakes() {
  say(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  say(cudaStreamSynchronize(stream));
  say(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  say(cudaMemsetAsync(a, 0, kBytes, cudaStreamLegacy));
  cudaStreamEndCapture(stream, &graph);
  cudaEvent_t forked;
  cudaEventCreate(&forked);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaEventRecord(forked, stream);
  cudaStreamWaitEvent(side, forked);
  add<<<1, 4, 0, side>>>(b, 1);
  say(cudaStreamEndCapture(stream, &graph));
  say(cudaGraphInstantiate(&ready, graph, 0));
}

void pools() {
  cudaMemPoolProps how{};
  how.allocType = cudaMemAllocationTypePinned;
  how.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &how);
  cudaDeviceSetMemPool(0, pool);
  int *first, *second;
  cudaMallocAsync(&first, 1024, stream);
  cudaMallocFromPoolAsync(&second, 512, pool, stream);
  cudaFreeAsync(first, stream);
  for (const cudaMemPoolAttr attribute : {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh}) {
    uint64_t bytes;
    cudaMemPoolGetAttribute(pool, attribute, &bytes);
    printf("%d ", (int)bytes);
  }
  add<<<1, 4, 0, stream>>>(first, 1);
}

int main(int, char** arguments) {
  for (int** cells : {&a, &b}) {
    cudaMalloc(cells, kBytes);
    cudaMemset(*cells, 0, kBytes);
  }
  cudaMallocHost(&seen, kBytes);
  cudaStreamCreate(&stream);
  cudaStreamCreate(&side);
  const std::string name = arguments[1];
  if (name == "captured") captured();
  if (name == "by-hand" || name == "no-edge") byHand(name == "by-hand");
  if (name == "mistakes") mistakes();
  if (name == "pools") pools();
  if (name == "count") count<<<400, 250>>>();
  if (name == "words") words<<<1, 1>>>((char*)a);
  cudaDeviceSynchronize();
  cudaFree(a);
  cudaFree(b);
}
