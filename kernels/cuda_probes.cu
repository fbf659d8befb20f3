#include "kernels/cuda_probes.h"
#include "kernels/cuda_scope.h"

namespace gridlens {
namespace {

template <class Write>
__device__ __forceinline__ void forEachWrite(const KernelArguments& arguments, Write write) {
  const ThreadScope<> scope = thisThread(arguments);
  auto visit = [&](int /*x*/, int /*y*/, int index, bool writes) {
    if (writes) write(index);
    return true;
  };
  runThread(arguments, scope, scope.flatId(), visit);
}

__device__ __forceinline__ void threshold(const KernelArguments& arguments, int index) {
  arguments.output[index] = thresholded(arguments.input, index, arguments.threshold);
}

// Choices that are constants fold away, and leave the code that the listing shows. A kernel for each guard as well
// would take seven times as long to compile, so the guard costs one branch that all threads take alike.
template <Coords coords, Index index>
__global__ void plain(KernelArguments arguments) {
  arguments.coords = coords;
  arguments.index = index;
  const auto write = [&](int at) { threshold(arguments, at); };
  if (arguments.guard == Guard::both) return forEachWrite(arguments, write);
  forEachWrite(arguments, write);
}

template <Coords coords>
const void* plainKernelWith(Index index) {
  switch (index) {
#define GRIDLENS_CASE(name, ...) \
  case Index::name: return reinterpret_cast<const void*>(plain<coords, Index::name>);
    GRIDLENS_INDICES(GRIDLENS_CASE)
#undef GRIDLENS_CASE
  }
  return nullptr;
}

__global__ void __launch_bounds__(kLargestBlock) dryRun(KernelArguments arguments, WriteCounts* counts) {
  WriteCounts own{};
  forEachWrite(arguments,
               [&](int index) { ++(index < arguments.pitch * arguments.height ? own.inside : own.outside); });
  if (own.inside > 0) atomicAdd(&counts->inside, own.inside);
  if (own.outside > 0) atomicAdd(&counts->outside, own.outside);
}

__device__ std::int64_t nanoseconds() {
  std::int64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
  return time;
}

__device__ unsigned multiprocessor() {
  unsigned sm;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  return sm;
}

__global__ void __launch_bounds__(kLargestBlock) scheduled(KernelArguments arguments, BlockRun* runs) {
  const bool first = GRIDLENS_LOCAL_ID == 0;
  const std::int64_t start = first ? nanoseconds() : 0;
  forEachWrite(arguments, [&](int index) {
    if (index < arguments.pitch * arguments.height) threshold(arguments, index);
  });
  __syncthreads();
  if (first) runs[GRIDLENS_BLOCK_ID] = {multiprocessor(), start, nanoseconds()};
}

}  // namespace

const void* plainKernel(Coords coords, Index index) {
  switch (coords) {
#define GRIDLENS_CASE(name, ...) \
  case Coords::name: return plainKernelWith<Coords::name>(index);
    GRIDLENS_COORDS(GRIDLENS_CASE)
#undef GRIDLENS_CASE
  }
  return nullptr;
}

cudaError_t launchDryRun(Dim3 grid, Dim3 block, const KernelArguments& arguments, WriteCounts* counts) {
  dryRun<<<native(grid), native(block), 0, cudaStreamPerThread>>>(arguments, counts);
  return cudaGetLastError();
}

cudaError_t launchScheduled(Dim3 grid, Dim3 block, const KernelArguments& arguments, BlockRun* runs) {
  scheduled<<<native(grid), native(block), 0, cudaStreamPerThread>>>(arguments, runs);
  return cudaGetLastError();
}

}  // namespace gridlens
