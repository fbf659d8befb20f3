#pragma once

// The primitives of asynchronous copies into shared memory. Before sm_80 they copy at once.

#include "cuda_runtime.h"

#if __CUDA_ARCH__ >= 800
#define GRIDLENS_COPY(bytes)                                       \
  if (size == bytes)                                               \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes ";" \
               :                                                   \
               : "r"(__cvta_generic_to_shared(to)), "l"(from)      \
               : "memory")
#define GRIDLENS_WAIT(groups) \
  if (pending == groups) asm volatile("cp.async.wait_group " #groups ";" : : : "memory")
#define GRIDLENS_COMMIT() asm volatile("cp.async.commit_group;" : : : "memory")
#else
#define GRIDLENS_COPY(bytes) \
  if (size == bytes) __builtin_memcpy(__builtin_assume_aligned(to, bytes), __builtin_assume_aligned(from, bytes), bytes)
#define GRIDLENS_WAIT(groups)
#define GRIDLENS_COMMIT()
#endif

GRIDLENS_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t size) {
  GRIDLENS_COPY(4);
  GRIDLENS_COPY(8);
  GRIDLENS_COPY(16);
}

GRIDLENS_DEVICE void __pipeline_commit() { GRIDLENS_COMMIT(); }

GRIDLENS_DEVICE void __pipeline_wait_prior(size_t pending) {
  if (pending > 8) pending = 8;
  GRIDLENS_WAIT(0);
  GRIDLENS_WAIT(1);
  GRIDLENS_WAIT(2);
  GRIDLENS_WAIT(3);
  GRIDLENS_WAIT(4);
  GRIDLENS_WAIT(5);
  GRIDLENS_WAIT(6);
  GRIDLENS_WAIT(7);
  GRIDLENS_WAIT(8);
}
