#pragma once

// Where clang for wasm reads a source differently from nvcc on Linux. Every line keeps its number.

#include "app/model/code/program.h"

namespace gridlens {

// Visual Studio formats a launch as "<< <grid, block >> >".
std::string withJoinedChevrons(std::string_view source);

// A long has 8 bytes on Linux and 4 in wasm, so it becomes a long long. That does not compile where a program needs the
// two to be different types, or a size_t to be an unsigned long.
std::vector<SourceFile> withWideLongs(std::vector<SourceFile> sources);

}  // namespace gridlens
