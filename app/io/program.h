#pragma once

#include "app/checks/analysis.h"

namespace gridlens {

// A standalone CUDA program that makes this launch and prints its verdict. `name` is its file's, for the header.
std::string standaloneProgram(const Trace& trace, const Analysis& analysis, const std::string& name);

}  // namespace gridlens
