#pragma once

#include "app/model/kernel/program.h"

namespace gridlens {

// A kernel's file and the headers that it finds beside it, as they are now. Throws BadInput.
std::vector<SourceFile> readSources(const Path& file);

// nvcc hands file names to a shell, so it gets copies under names of ours, with each #include changed to match.
std::string stagedName(std::size_t source);
std::string stagedText(const std::vector<SourceFile>& sources, std::size_t source);
// Which source a path in nvcc's output is a copy of.
std::optional<int> stagedSource(std::string_view path);

}  // namespace gridlens
