#pragma once

// The host's way into cuda_launches.cu. Each call only queues work on the calling thread's stream.

#include <cuda_runtime_api.h>

#include "kernels/lesson_kernel.h"
#include "kernels/tally.h"

namespace gridlens {

constexpr int kPartialTallies = 1024;

cudaError_t launchCounting(Dim3 grid, Dim3 block, const KernelArguments& arguments);
cudaError_t launchRecording(Dim3 grid, Dim3 block, const KernelArguments& arguments);
// Leaves kPartialTallies sums for the host to merge.
cudaError_t launchTally(std::uint32_t threads, const KernelArguments& arguments, Tally* partials);
// Fails when this build holds no code that the current device can run.
cudaError_t probeKernels();

}  // namespace gridlens
