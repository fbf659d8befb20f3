#pragma once

// Reads what nvcc and ptxas print.

#include "app/compile/compiler.h"

namespace gridlens {

// At least one, even if the output names no place.
std::vector<Diagnostic> errorsIn(const std::string& output, const std::vector<SourceFile>& sources);
// Those about the user's own files.
std::vector<Diagnostic> warningsIn(const std::string& output, const std::vector<SourceFile>& sources);

// From ptxas -v.
Assembled assembledFrom(const std::string& output);

}  // namespace gridlens
