// Kernels with one mistake each, launched like those of right.cu. The lines to blame end in a comment.
#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out, int* work, int n)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)
constexpr int kBlock = 256;

KERNEL(noBarrierAfterLoading) {
  __shared__ int tile[kBlock];
  tile[T] = in[I];                // noBarrierAfterLoading
  out[I] = tile[kBlock - 1 - T];  // noBarrierAfterLoading
}

// The same values come back, and it is a race all the same.
KERNEL(noBarrierBeforeTheNextTile) {
  __shared__ int tile[kBlock];
  int sum = 0;
  for (int start = 0; start < n; start += kBlock) {
    tile[T] = 1;  // noBarrierBeforeTheNextTile
    __syncthreads();
    sum += tile[kBlock - 1 - T];  // noBarrierBeforeTheNextTile
  }
  out[I] = sum;
}

KERNEL(syncwarpAcrossWarps) {
  __shared__ int s[kBlock];
  s[T] = in[I];  // syncwarpAcrossWarps
  __syncwarp();
  out[I] = s[T ^ 32];  // syncwarpAcrossWarps
}

KERNEL(barrierOfTheOtherWarps) {
  __shared__ int s[kBlock];
  s[T] = in[I];  // barrierOfTheOtherWarps
  asm volatile("bar.sync %0, 64;" ::"r"(1 + T / 64) : "memory");
  out[I] = s[T ^ 64];  // barrierOfTheOtherWarps
}

KERNEL(wordOverNeighboursByte) {
  __shared__ int s[kBlock];
  s[T] = in[I];
  __syncthreads();
  if (T == 7) reinterpret_cast<char*>(s)[4 * 40 + 3] = 1;  // wordOverNeighboursByte
  out[I] = s[T];                                           // wordOverNeighboursByte
}

KERNEL(histogramWithoutAtomics) {
  out[in[I] % 256] += 1;  // histogramWithoutAtomics
}

KERNEL(stencilInPlace) {
  if (I > 0) out[I] = in[I] + out[I - 1];  // stencilInPlace
}

KERNEL(barrierIsNoGridBarrier) {
  work[I] = in[I];  // barrierIsNoGridBarrier
  __syncthreads();
  out[I] = work[n - 1 - I];  // barrierIsNoGridBarrier
}

KERNEL(counterWithoutFence) {
  if (T != 0) return;
  work[1 + blockIdx.x] = in[I];                             // counterWithoutFence
  if (atomicAdd(work, 1) == gridDim.x - 1) *out = work[1];  // counterWithoutFence
}

KERNEL(fenceOnlyForTheBlock) {
  if (T != 0) return;
  work[1 + blockIdx.x] = in[I];  // fenceOnlyForTheBlock
  __threadfence_block();
  if (atomicAdd(work, 1) == gridDim.x - 1) *out = work[1];  // fenceOnlyForTheBlock
}

KERNEL(twoLocksForOneSum) {
  if (T != 0) return;
  int* lock = work + blockIdx.x % 2;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  work[2] += in[I];  // twoLocksForOneSum
  __threadfence();
  atomicExch(lock, 0);
  out[I] = 1;
}

KERNEL(clearedWhileOthersAdd) {
  if (I == 0) *out = 0;   // clearedWhileOthersAdd
  atomicAdd(out, in[I]);  // clearedWhileOthersAdd
}

KERNEL(allWriteOneValue) {
  __shared__ int found;
  found = n;  // allWriteOneValue
  __syncthreads();
  out[I] = found;
}

KERNEL(volatileWarp) {
  __shared__ volatile int s[kBlock];
  s[T] = in[I];       // volatileWarp
  out[I] = s[T ^ 1];  // volatileWarp
}

KERNEL(volatileAcrossWarps) {
  __shared__ volatile int s[kBlock];
  s[T] = in[I];        // volatileAcrossWarps
  out[I] = s[T ^ 32];  // volatileAcrossWarps
}

KERNEL(haloNeverLoaded) {
  __shared__ int s[kBlock + 1];
  s[T] = in[I];
  __syncthreads();
  out[I] = s[T] + s[T + 1];  // haloNeverLoaded
}

KERNEL(binsNeverCleared) {
  __shared__ int bins[16];
  atomicAdd(&bins[T % 16], 1);  // binsNeverCleared
  __syncthreads();
  out[I] = bins[T % 16];  // binsNeverCleared
}

KERNEL(intoTheNextArray) {
  __shared__ int first[kBlock], second[kBlock];
  first[T] = second[T] = in[I];
  __syncthreads();
  out[I] = first[T + 1] + second[T];  // intoTheNextArray
}

KERNEL(intoTheArrayBefore) {
  __shared__ int first[kBlock], second[kBlock];
  first[T] = second[T] = in[I];
  __syncthreads();
  out[I] = first[T] + second[int(T) - 1];  // intoTheArrayBefore
}

KERNEL(barrierInEachBranch) {
  __shared__ int s[kBlock];
  if (T < 64) {
    s[T] = in[I];
    __syncthreads();  // barrierInEachBranch
    out[I] = s[63 - T];
  } else {
    work[I] = 1;
    __syncthreads();  // barrierInEachBranch
    atomicAdd(&out[I], 2);
  }
}

KERNEL(returnBeforeBarrier) {
  __shared__ int s[kBlock];
  if (I >= n - 10) return;
  s[T] = in[I];
  __syncthreads();  // returnBeforeBarrier
  out[I] = s[T / 2];
}
