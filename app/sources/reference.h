#pragma once

// Gives a kernel and its reference the same inputs. Of each launch here, only the program and the signature are read.
// All of these throw BadInput.

#include "app/checks/analysis.h"
#include "app/model/kernel/launch.h"

namespace gridlens {

// As findKernel, but where `entry` does not decide, the names of the other file's kernels may.
const Signature& findCounterpart(const KernelProgram& program, const KernelProgram& other, std::string_view entry);

// The choice with parameters given by position. A name is looked up in `first`, and then in `second`.
Scene byPosition(Scene scene, const KernelLaunch& first, const KernelLaunch& second);

// The scene that launches the reference by itself.
Scene referenceScene(Scene scene, const KernelLaunch& kernel, const KernelLaunch& reference);

// For a reference that has a fault itself.
BadInput referenceError(const Trace& trace, const Analysis& analysis);

// Binds the kernel to the values, buffers and output of the reference's finished launch.
Binding bindLike(const Scene& scene, const KernelLaunch& kernel, const KernelLaunch& reference);

}  // namespace gridlens
