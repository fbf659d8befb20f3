#pragma once

// What compilers have made, kept on disk between runs under the text that it was made from. Only what was used last
// stays. A file that is cut short or changed counts as missing.

#include "app/base/system.h"

namespace gridlens {

// Short, and the same for the same text.
std::string digestOf(std::string_view text);

std::optional<std::string> findInCache(std::string_view madeFrom);
// The file that holds it. It starts with the bytes, so a program can be run from there.
Path cachedFile(std::string_view madeFrom);
// Throws Error.
void keepInCache(std::string_view madeFrom, std::string bytes);

// With its folders. A file that has these bytes is left as it is, since make looks at its time. Throws BadInput.
void keepFile(const Path& file, std::string_view bytes);
// Throws BadInput.
std::string readBuiltFile(const Path& file);

}  // namespace gridlens
