#pragma once

#include "app/compile/compiler.h"

namespace gridlens {

// The user's line that an error of ptxas is about: that of its line of PTX, or of a call of the function that it names.
// Line 0 if there is none.
SourcePlace placeOfError(const KernelProgram& program, const AssemblerError& error);

}  // namespace gridlens
