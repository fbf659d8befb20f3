#pragma once

// The page's clang has no back end for GPUs, so this stands in for one. Its PTX is for our interpreter alone: pointers
// have 4 bytes in memory (app/ptx/narrow_pointers.h), and the math library is the instruction `lib`.

#include <string>
#include <string_view>

namespace gridlens::ir {

// What cannot be translated becomes a statement that the linker refuses by name, if a kernel reaches it. Code that is
// not optimised gives what nvcc -G would: each variable in its own register, and their names and types. Throws Error.
std::string toPtx(std::string_view ir, int target, bool isOptimised);

}  // namespace gridlens::ir
