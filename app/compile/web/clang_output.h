#pragma once

#include "app/model/code/program.h"

namespace gridlens {

// The errors in what clang has printed, at least one; or else its warnings. Each is at a line of the sources if the
// notes that follow it name one.
std::vector<Diagnostic> clangDiagnostics(std::string_view output, const std::vector<SourceFile>& sources, bool errors);

}  // namespace gridlens
