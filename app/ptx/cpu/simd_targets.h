#pragma once

// Highway compiles a file once for each target and picks one at run time. On x86 three are enough: AVX-512, AVX2 and
// SSE2. Targets whose vectors have no fixed size cannot hold a row in a known number of them.
#define HWY_DISABLED_TARGETS                                                                                 \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | HWY_RVV | \
   HWY_NEON_BF16)
