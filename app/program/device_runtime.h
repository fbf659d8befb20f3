#pragma once

#include <string>
#include <vector>

namespace gridlens {

// Links the PTX of these files with each other, and with the calls of the CUDA runtime that a kernel may make.
std::string linkDeviceCode(std::vector<std::string> files, int pointerBytes);

}  // namespace gridlens
