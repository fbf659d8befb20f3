#include "kernels/cuda_launches.h"
#include "kernels/cuda_scope.h"

namespace gridlens {
namespace {

constexpr int kTallyBlock = 256;

struct DeviceMarks {
  unsigned* words;

  // Returns the element's marks as they were.
  __device__ std::uint8_t set(int element, std::uint8_t bits) const {
    const int shift = element % 4 * 8;
    return atomicOr(words + element / 4, unsigned{bits} << shift) >> shift;
  }

  __device__ void setWritten(int element) const {
    if (set(element, kWritten) & kWritten) set(element, kWrittenAgain);
  }
};

template <bool isVolume>
__global__ void __launch_bounds__(kLargestBlock) countKernel(KernelArguments arguments) {
  countThread(arguments, thisThread<isVolume>(arguments));
}

template <bool isVolume>
__global__ void __launch_bounds__(kLargestBlock) recordKernel(KernelArguments arguments) {
  DeviceMarks marks{reinterpret_cast<unsigned*>(arguments.marks)};
  const ThreadScope<> scope = thisThread<isVolume>(arguments);
  auto store = [next = recordsOf(arguments, scope.flatId())](const Record& record) mutable { *next++ = record; };
  recordThread(arguments, scope, marks, store);
}

__global__ void tallyKernel(std::uint32_t threads, KernelArguments arguments, Tally* partials) {
  // Shared variables cannot have constructors, so the sums live in plain words.
  __shared__ std::uint32_t words[kTallyBlock * sizeof(Tally) / sizeof(std::uint32_t)];
  auto* sums = reinterpret_cast<Tally*>(words);

  Tally own;
  for (std::uint32_t id = blockIdx.x * blockDim.x + threadIdx.x; id < threads; id += gridDim.x * blockDim.x) {
    Tally::Thread thread{own};
    for (const Record *record = recordsOf(arguments, id), *end = recordsOf(arguments, id + 1); record != end; ++record)
      thread(*record);
    own.addThread(id, thread);
  }
  sums[threadIdx.x] = own;
  for (unsigned half = kTallyBlock / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x].merge(sums[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) partials[blockIdx.x] = sums[0];
}

}  // namespace

cudaError_t launchCounting(Dim3 grid, Dim3 block, const KernelArguments& arguments) {
  const auto kernel = arguments.depth > 1 ? countKernel<true> : countKernel<false>;
  kernel<<<native(grid), native(block), 0, cudaStreamPerThread>>>(arguments);
  return cudaGetLastError();
}

cudaError_t launchRecording(Dim3 grid, Dim3 block, const KernelArguments& arguments) {
  const auto kernel = arguments.depth > 1 ? recordKernel<true> : recordKernel<false>;
  kernel<<<native(grid), native(block), 0, cudaStreamPerThread>>>(arguments);
  return cudaGetLastError();
}

cudaError_t launchTally(std::uint32_t threads, const KernelArguments& arguments, Tally* partials) {
  tallyKernel<<<kPartialTallies, kTallyBlock, 0, cudaStreamPerThread>>>(threads, arguments, partials);
  return cudaGetLastError();
}

cudaError_t probeKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(recordKernel<false>));
}

}  // namespace gridlens
