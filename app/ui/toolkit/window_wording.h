#pragma once

#include "app/base/language.h"

namespace gridlens {

// The same language, in which messages that name a flag name the window's control instead.
const Language& windowWording(const Language& language);

}  // namespace gridlens
