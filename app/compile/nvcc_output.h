#pragma once

// Reads what nvcc and ptxas print.

#include "app/compile/compiler.h"

namespace gridlens {

// At least one, even if the output names no place.
std::vector<Diagnostic> errorsIn(const std::string& output, const std::vector<SourceFile>& sources);
// Those about the user's own files.
std::vector<Diagnostic> warningsIn(const std::string& output, const std::vector<SourceFile>& sources);

// nvcc keeps -maxrregcount among the options beside a program's PTX. We keep it in the PTX, as a last comment.
std::string withRegisterLimit(std::string_view ptx, std::string_view ptxasOptions);
std::optional<Count> registerLimitIn(std::string_view ptx);

// From ptxas -v.
Assembled assembledFrom(const std::string& output);

}  // namespace gridlens
