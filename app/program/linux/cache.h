#pragma once

// What the compiler has made, kept between runs. Only the files that were used last stay.

#include "app/base/system.h"

namespace gridlens {

// The file for what is made from this text. It need not exist.
Path cachedFile(std::string_view madeFrom);
// Whether it exists. That counts as a use.
bool isCached(const Path& file);
// Throws Error.
void keepInCache(const Path& file, std::string_view bytes);
// Throws BadInput.
std::string readBuiltFile(const Path& file);

}  // namespace gridlens
