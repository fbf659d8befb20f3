#pragma once

#include "app/base/language.h"
#include "app/base/system.h"

namespace gridlens {

// A line of `file`, with its comment in the reader's language if the file is one of the built-in lessons'.
std::string withTranslatedComment(std::string_view line, const Path& file, const Language& language);

}  // namespace gridlens
