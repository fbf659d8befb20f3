#pragma once

// A program's host code may need libraries that are not here, such as OpenCV. Its kernels still compile without them.

#include <string>
#include <string_view>

namespace gridlens {

// Whether the text names the header of a well-known library that only host code uses.
bool namesHostLibrary(std::string_view text);

// The source with those headers and all host functions blanked out. Every line keeps its number.
std::string withoutHostCode(std::string_view source);

}  // namespace gridlens
