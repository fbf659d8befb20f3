#pragma once

#include "app/runtime/blas.h"

namespace gridlens {

// Whether they have the storage and the sizes that the operation counts on. Our runtime sends no others, but a program
// can write over its messages.
bool operandsFit(const runtime::Blas& command);

}  // namespace gridlens
