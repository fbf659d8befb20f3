#pragma once

// The code of a program's -G build, which keeps what the optimiser drops.

#include "app/model/code/program.h"
#include "app/ptx/print_format.h"
#include "app/ptx/setup.h"

namespace gridlens {

struct DebugKernel {
  // The launch with this code in place of its own, or null if it cannot stand in.
  std::shared_ptr<const ptx::Setup> standInFor(const ptx::Setup& launched) const;

  ptx::Module module;
  std::size_t entry = 0;
  bool mayReadUnset = false;
  std::vector<ptx::PrintStatement> prints;
  std::set<std::uint32_t> ownFiles;  // those of the module's that are among the program's sources
};

// Null if the build was not kept, or cannot be read. It is made once. Safe to call from several threads.
const DebugKernel* debugKernelOf(const KernelProgram& program, const Signature& kernel);

}  // namespace gridlens
