#pragma once

// What the host must know of cuda_probes.cu: the lesson kernel without its records.

#include "kernels/block_run.h"
#include "kernels/lesson_kernel.h"

namespace gridlens {

struct WriteCounts {
  unsigned inside;
  unsigned outside;
};

// The symbol of plain<coords, index>, given their numbers.
constexpr const char* kPlainKernelName = "_ZN8gridlens5plainILNS_6CoordsE{}ELNS_5IndexE{}EEEvNS_15KernelArgumentsE";

}  // namespace gridlens
