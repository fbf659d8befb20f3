#pragma once

#include "app/device/state.h"

namespace gridlens {

// Throws BadInput that names what the kernel needs, and its line.
void requireRunnable(const KernelProgram& program, const Signature& kernel);

// Throws CallFailed.
LoadedKernel& kernelAt(DeviceState& device, Word handle);
Count blocksPerSm(const DeviceState& device, const LoadedKernel& kernel, Count threads, Count sharedBytes);
void initialiseVariables(DeviceState& device, const LoadedModule& module);

}  // namespace gridlens
