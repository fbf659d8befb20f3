#pragma once

#include <stop_token>

#include "app/model/code/package.h"
#include "app/model/code/program.h"

namespace gridlens {

// The chosen file as it is now, compiled for a GPU of this capability and judged by ptxas. The last few results,
// failures too, are kept for as long as the file and its headers stay the same. Safe to call from several threads.
// Throws KernelError with the compiler's errors, Error if nvcc is missing or broken, BadInput or Cancelled.
std::shared_ptr<const KernelProgram> loadProgram(const KernelChoice& choice, int capability = 90,
                                                 const std::stop_token& stop = {});

// A kernel of a published file, which needs no part of the toolkit. Throws KernelError.
std::shared_ptr<const KernelProgram> unpack(const PackedKernel& packed, int capability,
                                            const CompileOptions& picks = {});

// Gives a program that has its sources and its module a signature for each entry, with the names and types of `debug`.
void describeKernels(KernelProgram& program, std::string_view debug);

// Gives its kernels what they need on that GPU. Throws KernelError if the assembler refuses the PTX.
void countRegisters(const std::shared_ptr<KernelProgram>& program, int target, const std::stop_token& stop);

// What to do about code that nvcc compiles only as relocatable.
Phrase needsLinkedCode();

}  // namespace gridlens
