#pragma once

#include <span>

#include "app/base/phrase.h"
#include "app/model/image.h"

namespace gridlens {

constexpr Count kUnlimited = INT64_MAX;

// What one SM can hold at once.
struct Multiprocessor {
  std::string capability;  // "9.0"; empty for a made-up SM
  std::string name;        // of the family, or of the GPU at hand
  Count threads = 0;
  Count blocks = kUnlimited;
  Count registers = kUnlimited;
  Count sharedBytes = kUnlimited;
  Count reservedSharedBytes = 0;  // what the driver takes for each block
  Count sharedUnit = 1;           // shared memory is handed out in multiples of this

  // A textbook's SM: it divides plainly, with no rounding to warps or units.
  bool madeUp() const { return capability.empty(); }
  Phrase title() const;

  friend bool operator==(const Multiprocessor&, const Multiprocessor&) = default;
};

constexpr Count sharedUnitOf(int majorCapability) { return majorCapability >= 8 ? 128 : 256; }

// Oldest first.
std::span<const Multiprocessor> architectures();
// For machines without a GPU: the architecture of the recordings.
const Multiprocessor& defaultArchitecture();

// "8.6", "86", "sm_86", or a made-up SM such as "threads=1536,blocks=8". Throws BadInput.
Multiprocessor parseMultiprocessor(std::string_view text);
std::string textOf(const Multiprocessor& sm);

}  // namespace gridlens
