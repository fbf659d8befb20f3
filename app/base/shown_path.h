#pragma once

#include "app/base/system.h"

namespace gridlens {

// A file as a message names it. The page leaves out the folders in its memory, which its user never sees.
std::string shownPath(const Path& file);

}  // namespace gridlens
