#pragma once

// Many programs include this and never use it. The page has no tensor cores, and refuses the first name that is looked
// up here.

#include "cuda_fp16.h"

namespace nvcuda {
namespace wmma {}
}  // namespace nvcuda
