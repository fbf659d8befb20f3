#pragma once

#include <string>
#include <string_view>

#include "app/base/error.h"
#include "app/base/system.h"

namespace gridlens {

// "FILE: why", the form of every complaint about a file.
BadInput fileError(const Path& path, const Phrase& why);

// Empty if the file cannot be read.
std::string startOfFile(const Path& path, std::size_t bytes);

// All of these throw BadInput.
std::string readFile(const Path& path, std::size_t mostBytes);
// UTF-8 with \n line ends, whatever the file has.
std::string readTextFile(const Path& path);
// For an error about `name`, which was read from this file. Empty unless a wrong guess at the encoding may have garbled
// it.
Phrase encodingAdvice(const Path& path, std::string_view name);
// Writes the file whole or leaves it as it was.
void writeFile(const Path& path, std::string_view bytes);
// Throws if the output is one of the inputs, under any name or through any link.
void refuseToReplace(const Path& output, const std::vector<Path>& inputs);

// Lower case, with its dot.
std::string extensionOf(const Path& path);

}  // namespace gridlens
