#pragma once

// nvcc's -I, -D and -std as options of a scene. Each reader adds to a list, which "none" empties, and throws BadInput.

#include "app/model/source.h"

namespace gridlens {

void readIncludePaths(CompileOptions& options, const std::string& text, const Path& folder);
void readMacros(CompileOptions& options, const std::string& text);
void readStandard(CompileOptions& options, const std::string& text);

// What turns the list `base` into `list`.
std::string listText(std::vector<std::string> list, const std::vector<std::string>& base);
std::vector<std::string> includePathsOf(const CompileOptions& options);

}  // namespace gridlens
