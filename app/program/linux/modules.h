#pragma once

// The device code that a program registers before its main starts.

#include "app/model/code/program.h"
#include "app/model/hardware/multiprocessor.h"
#include "app/program/linux/host_process.h"

namespace gridlens {

// The PTX in the fat binary of one source file. Throws BadInput if it has none that can be read.
std::string readPtx(HostProcess& host, Word fatBinary);

// With the names and types from the build's notes, and the registers that ptxas counts for `sm`. Throws BadInput if
// ptxas refuses it, or if a kernel of the user's own needs what gridlens cannot run.
std::shared_ptr<const KernelProgram> readModule(const std::string& ptx, const std::vector<std::string>& notes,
                                                const Multiprocessor& sm, const std::stop_token& stop);

}  // namespace gridlens
