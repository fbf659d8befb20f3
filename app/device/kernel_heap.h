#pragma once

#include "app/device/state.h"

namespace gridlens {

// The heap of malloc and new in kernels, which is made at the first launch of a module that calls them. Until then its
// address is 0. Throws CallFailed if there is no room.
ptx::KernelHeap kernelHeapFor(DeviceState& device, const LoadedKernel& kernel);

}  // namespace gridlens
