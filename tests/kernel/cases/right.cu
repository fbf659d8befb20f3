// Right kernels that share memory in every way that courses teach. All take blocks of 256 threads and n = 1024.
// `work` has n zeros.
#include <cooperative_groups.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out, int* work, int n)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)
constexpr int kBlock = 256;
constexpr unsigned kAll = 0xffffffff;

KERNEL(treeReduction) {
  __shared__ int s[kBlock];
  s[T] = I < n ? in[I] : 0;
  __syncthreads();
  for (int step = kBlock / 2; step > 0; step /= 2) {
    if (T < step) s[T] += s[T + step];
    __syncthreads();
  }
  if (T == 0) out[blockIdx.x] = s[0];
}

KERNEL(reductionInGlobalMemory) {
  work[I] = in[I];
  __syncthreads();
  for (int step = kBlock / 2; step > 0; step /= 2) {
    if (T < step) work[I] += work[I + step];
    __syncthreads();
  }
  if (T == 0) out[blockIdx.x] = work[I];
}

KERNEL(reductionWithSyncwarp) {
  __shared__ int s[kBlock];
  s[T] = in[I];
  __syncthreads();
  for (int step = kBlock / 2; step >= 32; step /= 2) {
    if (T < step) s[T] += s[T + step];
    __syncthreads();
  }
  if (T >= 32) return;
  int sum = s[T];
  for (int step = 16; step > 0; step /= 2) {
    sum += s[T + step];
    __syncwarp();
    s[T] = sum;
    __syncwarp();
  }
  if (T == 0) out[blockIdx.x] = sum;
}

KERNEL(halfWarps) {
  __shared__ int s[kBlock];
  const unsigned half = T % 32 < 16 ? 0xffff : 0xffff0000;
  s[T] = in[I];
  __syncwarp(half);
  out[I] = s[T ^ 15];
}

// Lane 0 hears of lane 2 only through lane 1.
KERNEL(chainOfSyncwarps) {
  __shared__ int s[8];
  const int lane = T % 32;
  if (lane == 2) s[T / 32] = in[I];
  if (lane == 1 || lane == 2) __syncwarp(6);
  if (lane < 2) __syncwarp(3);
  if (lane == 0) out[I] = s[T / 32];
}

KERNEL(shuffleReduction) {
  __shared__ int sums[32];
  int sum = in[I];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(kAll, sum, step);
  if (T % 32 == 0) sums[T / 32] = sum;
  __syncthreads();
  if (T >= 32) return;
  sum = T < blockDim.x / 32 ? sums[T] : 0;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(kAll, sum, step);
  if (T == 0) atomicAdd(out, sum);
}

KERNEL(tilesOfSixteen) {
  __shared__ int s[kBlock];
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  s[T] = in[I];
  tile.sync();
  const int mirrored = s[T ^ 15];
  cg::this_thread_block().sync();
  s[kBlock - 1 - T] = mirrored;
  cg::this_thread_block().sync();
  out[I] = s[T];
}

KERNEL(koggeStoneScan) {
  __shared__ int s[kBlock];
  s[T] = in[I];
  for (int step = 1; step < kBlock; step *= 2) {
    __syncthreads();
    const int before = T >= step ? s[T - step] : 0;
    __syncthreads();
    s[T] += before;
  }
  out[I] = s[T];
}

KERNEL(scanWithTwoArrays) {
  __shared__ int first[kBlock], second[kBlock];
  int *from = first, *to = second;
  from[T] = in[I];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    to[T] = from[T] + (T >= step ? from[T - step] : 0);
    int* spare = from;
    from = to;
    to = spare;
  }
  out[I] = from[T];
}

KERNEL(blellochScan) {
  __shared__ int s[kBlock];
  s[T] = in[I];
  for (int step = 1; step < kBlock; step *= 2) {
    __syncthreads();
    if (const int right = (T + 1) * 2 * step - 1; right < kBlock) s[right] += s[right - step];
  }
  if (T == 0) s[kBlock - 1] = 0;
  for (int step = kBlock / 2; step > 0; step /= 2) {
    __syncthreads();
    if (const int right = (T + 1) * 2 * step - 1; right < kBlock) {
      const int left = s[right - step];
      s[right - step] = s[right];
      s[right] += left;
    }
  }
  __syncthreads();
  out[I] = s[T];
}

KERNEL(bitonicSort) {
  __shared__ int s[kBlock];
  s[T] = in[I];
  __syncthreads();
  for (int size = 2; size <= kBlock; size *= 2) {
    for (int step = size / 2; step > 0; step /= 2) {
      if (const int other = T ^ step; other > T && (s[T] > s[other]) == ((T & size) == 0)) {
        const int kept = s[T];
        s[T] = s[other];
        s[other] = kept;
      }
      __syncthreads();
    }
  }
  out[I] = s[T];
}

KERNEL(oddEvenSort) {
  __shared__ int s[kBlock];
  s[T] = in[I];
  __syncthreads();
  for (int round = 0, quiet = 0; quiet < 2; ++round) {
    const bool swaps = T % 2 == round % 2 && T + 1 < kBlock && s[T] > s[T + 1];
    if (swaps) s[T + 1] = atomicExch(&s[T], s[T + 1]);
    quiet = __syncthreads_or(swaps) ? 0 : quiet + 1;
  }
  out[I] = s[T];
}

KERNEL(stencilWithHalo) {
  constexpr int kRadius = 3;
  __shared__ int s[kBlock + 2 * kRadius];
  s[T + kRadius] = in[I];
  if (T < kRadius) {
    s[T] = I >= kRadius ? in[I - kRadius] : 0;
    s[T + kBlock + kRadius] = I + kBlock < n ? in[I + kBlock] : 0;
  }
  __syncthreads();
  int sum = 0;
  for (int k = 0; k <= 2 * kRadius; ++k) sum += s[T + k];
  out[I] = sum;
}

KERNEL(paddedTranspose) {
  __shared__ int tile[16][17];
  tile[T / 16][T % 16] = in[I];
  __syncthreads();
  out[I] = tile[T % 16][T / 16];
}

KERNEL(partsOfDynamicMemory) {
  extern __shared__ int words[];
  auto* bytes = reinterpret_cast<char*>(words + kBlock / 2);
  if (T < kBlock / 2) words[T] = in[I];
  bytes[T] = T;
  __syncthreads();
  out[I] = words[T / 2] + bytes[kBlock - 1 - T];
}

KERNEL(neighbouringBytes) {
  reinterpret_cast<char*>(work)[I] += in[I];
  __syncthreads();
  if (T % 4 == 0) out[I] = work[I / 4];
}

KERNEL(structsWithPadding) {
  struct alignas(8) Pair {
    int number;
    char mark;
  };
  __shared__ Pair pairs[kBlock];
  pairs[T].number = in[I];
  pairs[T].mark = 1;
  __syncthreads();
  if (T % 2 == 0) reinterpret_cast<Pair*>(work)[I / 2] = pairs[kBlock - 1 - T];
  out[I] = 1;
}

KERNEL(privateHistogram) {
  __shared__ int bins[16];
  if (T < 16) bins[T] = 0;
  __syncthreads();
  atomicAdd(&bins[in[I] % 16], 1);
  __syncthreads();
  if (T < 16) atomicAdd(&out[T], bins[T]);
}

KERNEL(compaction) {
  if (in[I] % 2 == 0) out[atomicAdd(work, 1)] = in[I];
}

KERNEL(maximumByCompareAndSwap) {
  for (int old = *out, assumed = old + 1; assumed != old;) old = atomicCAS(out, assumed = old, max(old, in[I]));
}

KERNEL(lockOfEachBlock) {
  if (T != 0) return;
  while (atomicCAS(work, 0, 1) != 0) {
  }
  __threadfence();
  *out += in[I];
  __threadfence();
  atomicExch(work, 0);
}

KERNEL(locksOfEachThread) {
  const int bin = in[I] % 8;
  while (atomicCAS(work + bin, 0, 1) != 0) {
  }
  __threadfence();
  out[bin] += 1;
  __threadfence();
  atomicExch(work + bin, 0);
}

KERNEL(lockInSharedMemory) {
  __shared__ int lock, sum;
  if (T == 0) lock = sum = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  sum += in[I];
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  out[I] = sum;
}

KERNEL(lastBlockAddsUp) {
  __shared__ bool isLast;
  if (T == 0) {
    work[1 + blockIdx.x] = in[I];
    __threadfence();
    isLast = atomicAdd(work, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;
  if (T < gridDim.x) atomicAdd(out, work[1 + T]);
  if (T == 0) *work = 0;
}

KERNEL(everyThreadFencesAndOneCounts) {
  __shared__ bool isLast;
  if (I > 0) work[I] = in[I];
  __threadfence();
  __syncthreads();
  if (T == 0) isLast = atomicAdd(work, 1) == gridDim.x - 1;
  __syncthreads();
  for (int i = T + 1; isLast && i < n; i += kBlock) out[i] = work[n - i];
}

KERNEL(oneThreadFencesForItsBlock) {
  __shared__ bool isLast;
  if (I > 0) work[I] = in[I];
  __syncthreads();
  if (T == 0) {
    __threadfence();
    isLast = atomicAdd(work, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  for (int i = T + 1; isLast && i < n; i += kBlock) out[i] = work[n - i];
}

// Each block waits for the one before it, and reads what all before it have written.
KERNEL(chainOfVolatileFlags) {
  if (T != 0) return;
  volatile int* flags = work + 16;
  while (blockIdx.x > 0 && flags[blockIdx.x - 1] == 0) {
  }
  __threadfence();
  int sum = in[I];
  for (int block = 0; block < blockIdx.x; ++block) sum += work[block];
  out[I] = work[blockIdx.x] = sum;
  __threadfence();
  flags[blockIdx.x] = 1;
}

KERNEL(releaseAndAcquire) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(work[0]);
  if (I == 0) {
    work[1] = in[0];
    ready.store(1, cuda::memory_order_release);
  } else if (T == 32) {
    while (ready.load(cuda::memory_order_acquire) == 0) {
    }
    out[I] = work[1];
  }
}

KERNEL(producersAndConsumers) {
  __shared__ int s[kBlock / 2];
  if (T < kBlock / 2) {
    s[T] = in[I];
    asm volatile("bar.arrive 1, 256;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 256;" ::: "memory");
    out[I] = s[kBlock - 1 - T];
  }
}

KERNEL(barrierForEachPairOfWarps) {
  __shared__ int s[kBlock];
  s[T] = in[I];
  asm volatile("bar.sync %0, 64;" ::"r"(1 + T / 64) : "memory");
  out[I] = s[T ^ 63];
}

KERNEL(barrierThatWholeBlocksSkip) {
  __shared__ int s[kBlock];
  if (blockIdx.x % 2 == 0) return;
  s[T] = in[I];
  __syncthreads();
  out[I] = s[kBlock - 1 - T];
}

__device__ __noinline__ int mirrorThrough(int* s, int value) {
  s[T] = value;
  __syncthreads();
  return s[kBlock - 1 - T];
}

KERNEL(arraysGivenToAFunction) {
  __shared__ int first[kBlock], second[kBlock];
  out[I] = mirrorThrough(first, in[I]) + mirrorThrough(second, 1);
}
