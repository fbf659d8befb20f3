#pragma once

#include <cstdint>

namespace gridlens {

// The multiples of `step` from `low` to `high`.
struct ValueRange {
  double low = 0;
  double high = 0;
  double step = 1;
  bool skipsZero = false;

  friend bool operator==(const ValueRange&, const ValueRange&) = default;
};

enum class Arrangement : std::uint8_t {
  scattered,
  withRunsOfOneSign,
  largestFirst,  // and the smallest last; each of the two occurs once
  largestLast,
  permutation,  // integers are the buffer's own indices, each once
};

// What a buffer holds before a launch that is compared with a reference.
struct MadeUpValues {
  ValueRange reals;
  ValueRange integers;  // as far as their type holds them
  Arrangement arrangement = Arrangement::scattered;

  friend bool operator==(const MadeUpValues&, const MadeUpValues&) = default;
};

}  // namespace gridlens
