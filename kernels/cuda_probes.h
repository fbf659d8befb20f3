#pragma once

// The host's way into cuda_probes.cu: the lesson kernel without its records.

#include <cuda_runtime_api.h>

#include "kernels/block_run.h"
#include "kernels/lesson_kernel.h"

namespace gridlens {

struct WriteCounts {
  unsigned inside;
  unsigned outside;
};

// The kernel as a student would write it; it takes one KernelArguments. Nothing keeps it inside its buffers.
const void* plainKernel(Coords coords, Index index);

// Adds up the writes that a launch would make, and makes none.
cudaError_t launchDryRun(Dim3 grid, Dim3 block, const KernelArguments& arguments, WriteCounts* counts);
// Fills one BlockRun for each block. Writes outside the buffers are dropped.
cudaError_t launchScheduled(Dim3 grid, Dim3 block, const KernelArguments& arguments, BlockRun* runs);

}  // namespace gridlens
