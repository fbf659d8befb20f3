#pragma once

// What the host must know of cuda_launches.cu.

#include "kernels/lesson_kernel.h"
#include "kernels/tally.h"

namespace gridlens {

// The blocks of `tally`, each of which leaves a sum for the host to merge, and their size.
constexpr int kPartialTallies = 1024;
constexpr int kTallyBlock = 256;

}  // namespace gridlens
