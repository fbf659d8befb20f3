// What the runtime's calls return. calls.txt is what this printed on an H200 with CUDA 13.0.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#define SHOW(call) show(#call, call)
#define VALUE(expression) std::printf("%s = %lld\n", #expression, (long long)(expression))

void show(const char* text, cudaError_t error) {
  std::printf("%s: %s, last %s\n", text, cudaGetErrorName(error), cudaGetErrorName(cudaGetLastError()));
}

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int counter = 5;
__device__ int* pointerToCounter = &counter;
__device__ const char* greeting = "hello";
__managed__ int total = 7;
int notASymbol;

__device__ int twice(int x) { return 2 * x; }
__device__ int (*operation)(int) = twice;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void useVariables() { total += table[2] + ++*pointerToCounter; }
__global__ void apply(int (*function)(int), int* data) { *data = function(*data); }
__global__ void greet(int number) { printf("%s %d from the device\n", greeting, number); }
struct Rows {
  int** rows;
};
__global__ void follow(Rows table) { table.rows[1][0] = table.rows[0][0] + 1; }
__global__ void dynamicShared(int* out) {
  extern __shared__ int cells[];
  cells[threadIdx.x] = 3;
  *out = cells[0];
}

void errorTexts() {
  for (int code : {0, 1, 2, 3, 4, 9, 12, 13, 16, 17, 18, 20, 21, 26, 27, 35, 46, 98, 100, 101, 209, 217, 400, 600, 700,
                   701, 702, 704, 705, 708, 710, 712, 713, 714, 715, 716, 717, 718, 719, 720, 800, 801, 999, 12345}) {
    std::printf("%d %s: %s\n", code, cudaGetErrorName(cudaError_t(code)), cudaGetErrorString(cudaError_t(code)));
  }
}

void devices() {
  int number = -1;
  cudaDeviceProp properties;
  SHOW(cudaGetDevice(&number));
  VALUE(number);
  SHOW(cudaSetDevice(99));
  SHOW(cudaGetDeviceProperties(&properties, 99));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  VALUE(properties.warpSize + properties.maxThreadsPerBlock + properties.maxThreadsDim[2] + properties.maxGridSize[1]);
  VALUE(properties.sharedMemPerBlock + properties.totalConstMem + properties.regsPerBlock);
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(9999), 0));
  SHOW(cudaGetDeviceCount(nullptr));
  cudaSetDevice(99);
  std::thread([] { SHOW(cudaPeekAtLastError()); }).join();
  cudaDeviceSynchronize();
  SHOW(cudaPeekAtLastError());
  SHOW(cudaPeekAtLastError());
}

void allocations() {
  int host[4];
  int *device = host, *pinned, *managed;
  size_t pitch;
  SHOW(cudaMalloc(&device, 0));
  VALUE(device == nullptr);
  SHOW(cudaMalloc(&device, size_t(1) << 50));
  SHOW(cudaMalloc((void**)nullptr, 4));
  SHOW(cudaMallocManaged(&managed, 0));
  SHOW(cudaMallocHost(&pinned, 0));
  SHOW(cudaMallocPitch(&device, &pitch, 300, 7));
  VALUE(pitch);
  SHOW(cudaMallocHost(&pinned, 16));
  SHOW(cudaMallocManaged(&managed, 16));
  for (int* pointer : {host + 0, device + 1, pinned, managed}) {
    cudaPointerAttributes attributes;
    SHOW(cudaPointerGetAttributes(&attributes, pointer));
    std::printf("type %d, device %d, %d %d\n", attributes.type, attributes.device, attributes.devicePointer == pointer,
                attributes.hostPointer == pointer);
  }
  int* mapped;
  SHOW(cudaHostGetDevicePointer(&mapped, host, 0));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(managed));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
  SHOW(cudaMallocAsync(&device, 16, 0));
  SHOW(cudaFreeAsync(device, 0));

  int* plain = (int*)std::calloc(5000, sizeof(int));
  SHOW(cudaHostUnregister(plain));
  SHOW(cudaHostRegister(plain, 5000 * sizeof(int), cudaHostRegisterMapped));
  SHOW(cudaHostRegister(plain, 16, 0));
  SHOW(cudaHostGetDevicePointer(&mapped, plain, 0));
  plain[2000] = 4;
  add<<<1, 2>>>(mapped + 2000, 3);
  SHOW(cudaDeviceSynchronize());
  VALUE(plain[2000] * 10 + plain[2001]);
  SHOW(cudaHostUnregister(plain));
}

void copies() {
  int host[64] = {9}, other[64];
  int *device, *second, *pinned, *managed;
  cudaMalloc(&device, sizeof host);
  cudaMalloc(&second, sizeof host);
  cudaMallocHost(&pinned, sizeof host);
  cudaMallocManaged(&managed, sizeof host);
  const char* names[] = {"host", "device", "pinned", "managed"};
  int* targets[] = {other, second, pinned + 32, managed + 32};
  int* sources[] = {host, device, pinned, managed};
  for (int to = 0; to < 4; ++to) {
    for (int from = 0; from < 4; ++from) {
      std::printf("%s from %s:", names[to], names[from]);
      for (int kind = 0; kind < 6; ++kind) std::printf(" %d", cudaMemcpy(targets[to], sources[from], 16, cudaMemcpyKind(kind)));
      std::puts("");
    }
  }
  cudaGetLastError();
  SHOW(cudaMemcpy(device, host, sizeof host + 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 60, 32, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 128, host, 16, 16, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(device, 0, sizeof host + 1));
  SHOW(cudaMemset2D(device, 8, 0, 16, 2));

  for (int i = 0; i < 64; ++i) host[i] = i;
  cudaPitchedPtr volume;
  const cudaExtent extent = make_cudaExtent(4 * sizeof(int), 4, 4);
  SHOW(cudaMalloc3D(&volume, extent));
  cudaMemcpy3DParms in = {}, out = {};
  in.srcPtr = make_cudaPitchedPtr(host, 4 * sizeof(int), 4, 4);
  in.dstPtr = out.srcPtr = volume;
  in.extent = extent;
  in.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&in));
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(8, 3, 3)));
  out.srcPos = make_cudaPos(4, 2, 1);
  out.dstPtr = make_cudaPitchedPtr(other, 2 * sizeof(int), 2, 2);
  out.extent = make_cudaExtent(8, 2, 2);
  out.kind = cudaMemcpyDeviceToHost;
  SHOW(cudaMemcpy3D(&out));
  for (int i = 0; i < 8; ++i) VALUE(other[i]);

  int *rows[] = {device, second}, **deviceRows;
  cudaMalloc(&deviceRows, sizeof rows);
  cudaMemcpy(deviceRows, rows, sizeof rows, cudaMemcpyHostToDevice);
  cudaMemcpy(device, host + 41, 4, cudaMemcpyDefault);
  follow<<<1, 1>>>({deviceRows});
  cudaMemcpy(other, second, 4, cudaMemcpyDefault);
  VALUE(other[0]);
  cudaFree(second);
  SHOW(cudaMemcpy(second, host, 4, cudaMemcpyHostToDevice));
}

void symbols() {
  int values[5] = {10, 20, 30, 40, 50};
  size_t size;
  void* address;
  useVariables<<<1, 1>>>();
  SHOW(cudaMemcpyToSymbol(table, values, 8, 8));
  useVariables<<<1, 1>>>();
  SHOW(cudaMemcpyFromSymbol(values, counter, 4));
  VALUE(values[0]);
  VALUE(total);
  SHOW(cudaMemcpyToSymbol(table, values, sizeof values));
  SHOW(cudaMemcpyToSymbol(notASymbol, values, 4));
  SHOW(cudaMemcpyToSymbol("table", values, 4));
  SHOW(cudaMemcpyToSymbol(table, values, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(values, table, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaGetSymbolSize(&size, table));
  VALUE(size);
  SHOW(cudaGetSymbolAddress(&address, counter));
  int (*function)(int);
  SHOW(cudaMemcpyFromSymbol(&function, operation, sizeof function));
  apply<<<1, 1>>>(function, (int*)address);
  SHOW(cudaMemcpy(values, address, 4, cudaMemcpyDeviceToHost));
  VALUE(values[0]);
  SHOW(cudaFree(address));
}

void launches() {
  int* out;
  cudaMalloc(&out, 4);
  SHOW((nothing<<<1, 1025>>>(), cudaPeekAtLastError()));
  SHOW((nothing<<<0, 1>>>(), cudaPeekAtLastError()));
  SHOW((nothing<<<dim3(1, 65536), 1>>>(), cudaPeekAtLastError()));
  SHOW((nothing<<<1, dim3(1, 1, 65)>>>(), cudaDeviceSynchronize()));
  SHOW((bounded<<<1, 128>>>(), cudaPeekAtLastError()));
  SHOW((dynamicShared<<<1, 1, 50000>>>(out), cudaPeekAtLastError()));
  SHOW(cudaFuncSetAttribute(dynamicShared, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(dynamicShared, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000));
  SHOW((dynamicShared<<<1, 1, 50000>>>(out), cudaPeekAtLastError()));
  SHOW(cudaLaunchKernel((void*)errorTexts, 1, 1, nullptr, 0, 0));
  SHOW(cudaLaunchCooperativeKernel((void*)nothing, 1 << 20, 256, nullptr, 0, 0));
  cudaFuncAttributes attributes;
  SHOW(cudaFuncGetAttributes(&attributes, (void*)errorTexts));
  SHOW(cudaFuncGetAttributes(&attributes, bounded));
  VALUE(attributes.maxThreadsPerBlock + attributes.maxDynamicSharedSizeBytes);
  int blocks = -1;
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 2048, 0));
  VALUE(blocks);
  greet<<<1, 1>>>(1);
  std::puts("after the launch");
  cudaDeviceSynchronize();
  greet<<<1, 1>>>(2);
  cudaMemcpy(&blocks, out, 4, cudaMemcpyDeviceToHost);
  std::puts("after the copy");
}

void streams() {
  cudaStream_t stream;
  cudaEvent_t start, stop, untimed;
  float time;
  int* managed;
  cudaMallocManaged(&managed, 4);
  *managed = 1;
  SHOW(cudaStreamCreateWithFlags(&stream, 77));
  SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  SHOW(cudaEventQuery(start));
  SHOW(cudaEventElapsedTime(&time, start, stop));
  SHOW(cudaEventRecord(nullptr));
  cudaEventRecord(start, stream);
  add<<<1, 1, 0, stream>>>(managed, 2);
  SHOW(cudaLaunchHostFunc(stream, [](void* data) { *(int*)data *= 10; }, managed));
  add<<<1, 1, 0, stream>>>(managed, 4);
  cudaEventRecord(untimed, stream);
  cudaEventRecord(stop, stream);
  SHOW(cudaStreamWaitEvent(0, stop));
  SHOW(cudaStreamSynchronize(0));
  VALUE(*managed);
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaEventElapsedTime(&time, start, untimed));
  SHOW(cudaEventElapsedTime(&time, start, stop));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaStreamDestroy(stream));
  SHOW(cudaEventDestroy(start));
}

int main() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  errorTexts();
  devices();
  allocations();
  copies();
  symbols();
  launches();
  streams();
}
