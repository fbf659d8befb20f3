#pragma once

// The page's own CUDA headers. Like nvcc's, this one comes before every .cu file, and brings a part of the C library.

#ifdef __CUDA__
#include <__clang_cuda_math_forward_declares.h>
#endif

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

#include "cuda_runtime_api.h"
#include "gridlens/overloads.h"

#ifdef __CUDA__
#include "gridlens/atomics.h"
#include "gridlens/integers.h"
#include "gridlens/math.h"
#include "gridlens/textures.h"
#include "gridlens/threads.h"
// It needs the macros of those above.
#include "gridlens/device_runtime.h"
// The overloads of <cmath>, on top of the functions above.
#include <__clang_cuda_cmath.h>

#include <new>
#include <utility>
#endif
