#pragma once

#include "app/compile/nvcc.h"

namespace gridlens {

// Compiles one file to an object as the job says, and writes what it includes as a rule for make. nvcc would read the
// host's and the device's side of a .cu file one after the other, and this reads them at once.
ProcessResult compileBothSidesAtOnce(const Nvcc& nvcc, Nvcc::Job job, const Path& rule, const WorkFolder& folder,
                                     const std::stop_token& stop);

}  // namespace gridlens
