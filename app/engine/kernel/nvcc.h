#pragma once

#include <stop_token>

#include "app/model/kernel/program.h"

namespace gridlens {

// The nvcc in GRIDLENS_NVCC, else on PATH, else in CUDA_PATH, else the build's own. Empty if there is none.
Path findNvcc();
// Throws Error, which says how to get one.
Path requireNvcc();
// A conda environment's nvcc works only with the g++ beside it; a system's nvcc finds its own.
std::vector<std::string> hostCompilerFlags(const Path& nvcc);

// It lists the first few.
KernelError compileError(const std::shared_ptr<const KernelProgram>& program, std::vector<Diagnostic> diagnostics);

// Compiles the program's sources for a target such as 90, with `instance` ("scale<float>") instantiated unless it is
// empty. No host code is built or run. Throws KernelError with the compiler's errors, Error if nvcc is missing or
// broken, BadInput or Cancelled.
CompiledPtx compileToPtx(const std::shared_ptr<const KernelProgram>& program, const std::string& instance, int target,
                         const std::stop_token& stop);

}  // namespace gridlens
