#pragma once

// Reads what nvcc, the host compiler and the linker print when a program does not build.

#include "app/base/error.h"

namespace gridlens {

BadInput compilerFailure(const std::string& output);
// Whether it objects to an extern variable that it would define, and each of those is __shared__.
bool refusesOnlySharedExterns(std::string_view output);

}  // namespace gridlens
