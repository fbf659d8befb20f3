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

}  // namespace

// The kernel as a student would write it. Nothing keeps it inside its buffers.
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

// Nothing calls these: taking a kernel's address is what instantiates it.
template <Coords coords>
void listPlainKernels(void (*list)(void (*)(KernelArguments))) {
#define GRIDLENS_LIST(name, ...) list(plain<coords, Index::name>);
  GRIDLENS_INDICES(GRIDLENS_LIST)
}
#define GRIDLENS_INSTANTIATE(name, ...) \
  template void listPlainKernels<Coords::name>(void (*)(void (*)(KernelArguments)));
GRIDLENS_COORDS(GRIDLENS_INSTANTIATE)

// Adds up the writes that a launch would make, and makes none.
GRIDLENS_KERNEL dryRun(KernelArguments arguments, WriteCounts* counts) {
  WriteCounts own{};
  forEachWrite(arguments,
               [&](int index) { ++(index < arguments.pitch * arguments.height ? own.inside : own.outside); });
  if (own.inside > 0) atomicAdd(&counts->inside, own.inside);
  if (own.outside > 0) atomicAdd(&counts->outside, own.outside);
}

// Fills one BlockRun for each block. Writes outside the buffers are dropped.
GRIDLENS_KERNEL scheduled(KernelArguments arguments, BlockRun* runs) {
  const bool first = GRIDLENS_LOCAL_ID == 0;
  const std::int64_t start = first ? nanoseconds() : 0;
  forEachWrite(arguments, [&](int index) {
    if (index < arguments.pitch * arguments.height) threshold(arguments, index);
  });
  __syncthreads();
  if (first) runs[GRIDLENS_BLOCK_ID] = {multiprocessor(), start, nanoseconds()};
}

}  // namespace gridlens
