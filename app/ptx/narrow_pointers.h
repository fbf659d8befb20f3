#pragma once

// The page's host code has 4-byte pointers, so its kernels have them too, in memory and in parameters. In registers
// they are as wide as ever. Global addresses stay as they are, and each window gets 64 MiB at the top.

#include "app/ptx/program.h"

namespace gridlens::ptx {

// The .pragma of such a module.
inline constexpr std::string_view kNarrowPointers = "\"pointers_have_4_bytes\"";

inline constexpr int kNarrowWindowBits = 26;
inline constexpr Word kNarrowWindows = 0xF0000000;

constexpr Word narrowStartOf(Word window) { return kNarrowWindows + ((2 * window + 1) << (kNarrowWindowBits - 1)); }

constexpr Word narrowPointer(Word address) {
  const Word window = address >> kWindowShift;
  return (address + (window >= 1 && window <= 3 ? narrowStartOf(window) : 0)) & lowBits(32);
}

constexpr Word widenPointer(Word pointer) {
  pointer &= lowBits(32);
  const Word window = pointer < kNarrowWindows ? 0 : (pointer - kNarrowWindows) >> kNarrowWindowBits;
  return window == 0 ? pointer : startOf(static_cast<Window>(window)) + pointer - narrowStartOf(window);
}

}  // namespace gridlens::ptx
