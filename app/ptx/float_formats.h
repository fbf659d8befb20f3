#pragma once

// Between the bits of PTX's four floating-point formats and the host's float and double.

#include <bit>
#include <cmath>

#include "app/ptx/program.h"

namespace gridlens::ptx {

double roundToInteger(double value, Rounding rounding);

// For f16 and bf16, which a double holds exactly.
double readNarrow(const Type& type, Word bits, bool flush);
Word writeNarrow(const Mode& mode, double value);

template <class Real>
Real limited(const Mode& mode, Real value) {
  if (mode.saturate) return value > 0 ? std::min(value, Real{1}) : 0;
  return mode.relu && value <= 0 ? 0 : value;
}

inline std::uint32_t flushed(std::uint32_t bits, bool flush) {
  return flush && (bits & 0x7F800000) == 0 ? bits & 0x80000000 : bits;
}

inline float readSingle(Word bits, bool flush) {
  return std::bit_cast<float>(flushed(static_cast<std::uint32_t>(bits), flush));
}

inline Word writeSingle(const Mode& mode, float value) {
  value = limited(mode, value);
  return std::isnan(value) ? 0x7FFFFFFF : flushed(std::bit_cast<std::uint32_t>(value), mode.flush);
}

inline Word writeDouble(const Mode& mode, double value) { return std::bit_cast<Word>(limited(mode, value)); }

inline double readFloat(const Type& type, Word bits, bool flush) {
  if (type.bits == 32) return readSingle(bits, flush);
  return type.bits == 64 ? std::bit_cast<double>(bits) : readNarrow(type, bits, flush);
}

}  // namespace gridlens::ptx
