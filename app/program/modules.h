#pragma once

// The device code that a program registers before its main starts.

#include <stop_token>

#include "app/model/code/program.h"
#include "app/model/hardware/multiprocessor.h"

namespace gridlens {

// Empty if it cannot be read. A program can name any file, as by #line, so one that has a sandbox gets only its own.
std::string textOfSource(const Path& file, const Path& sandbox = {});

// With the names and types from the build's notes, and the registers that ptxas counts for `sm`. Throws BadInput if
// ptxas refuses it, or if a kernel of the user's own needs what gridlens cannot run.
std::shared_ptr<const KernelProgram> readModule(const std::string& ptx, const std::vector<std::string>& notes,
                                                const Multiprocessor& sm, const std::stop_token& stop,
                                                const Path& sandbox = {});

}  // namespace gridlens
