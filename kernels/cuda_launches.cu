#include "kernels/cuda_launches.h"
#include "kernels/cuda_scope.h"

namespace gridlens {
namespace {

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
__device__ __forceinline__ void recordThisThread(const KernelArguments& arguments) {
  DeviceMarks marks{reinterpret_cast<unsigned*>(arguments.marks)};
  const ThreadScope<> scope = thisThread<isVolume>(arguments);
  // In three stores, where the compiler would use six.
  auto store = [next = reinterpret_cast<uint2*>(recordsOf(arguments, scope.flatId()))](const Record& record) mutable {
    *next++ = make_uint2(record.blockX, record.blockYZ);
    *next++ = make_uint2(record.packed, record.x);
    *next++ = make_uint2(record.y, record.index);
  };
  recordThread(arguments, scope, marks, store);
}

}  // namespace

GRIDLENS_KERNEL countImage(KernelArguments arguments) { countThread(arguments, thisThread<false>(arguments)); }
GRIDLENS_KERNEL countVolume(KernelArguments arguments) { countThread(arguments, thisThread<true>(arguments)); }
GRIDLENS_KERNEL recordImage(KernelArguments arguments) { recordThisThread<false>(arguments); }
GRIDLENS_KERNEL recordVolume(KernelArguments arguments) { recordThisThread<true>(arguments); }

// Sets `found` if any element was not written exactly once, by its own thread.
GRIDLENS_KERNEL findOddMarks(const std::uint32_t* words, std::uint32_t elements, std::uint32_t* found) {
  constexpr std::uint32_t kAllWritten = 0x01010101 * kWritten;
  for (std::uint32_t at = blockIdx.x * blockDim.x + threadIdx.x; 4 * at < elements; at += gridDim.x * blockDim.x) {
    const std::uint32_t pastTheEnd = 4 * at + 4 > elements ? 4 * at + 4 - elements : 0;
    if (words[at] != kAllWritten >> 8 * pastTheEnd) *found = 1;
  }
}

extern "C" __global__ void tally(std::uint32_t threads, KernelArguments arguments, Tally* partials) {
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

}  // namespace gridlens
