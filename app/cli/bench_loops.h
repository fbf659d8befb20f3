#pragma once

#include <cstdint>
#include <span>

namespace gridlens {

// A kernel of assets/examples/speed.cu, and the plain loop that does the same work on one core.
struct SpeedCase {
  const char* entry;
  int width;
  int height;
  const char* block;
  // `output` starts as zeros.
  void (*loop)(const void* first, const void* second, void* output);
};

std::span<const SpeedCase> speedCases();

}  // namespace gridlens
