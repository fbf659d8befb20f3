#pragma once

// A folder that looks like a CUDA toolkit, with our nvcc and our runtime. Build folders keep its path, so that depends
// only on where gridlens and the real nvcc are.

#include "app/program/linux/toolchain.h"

namespace gridlens {

Path standInFolder(const Nvcc& nvcc);
// Makes the folder, or mends whatever in it is missing, damaged or out of date. Throws Error.
void keepStandInToolkit(const Toolchain& tools);
// CMake learns where the toolkit is from what nvcc -v prints.
std::string withStandInPaths(std::string output, const Toolchain& tools);

void keepScript(const Path& file, const std::string& commands);

}  // namespace gridlens
