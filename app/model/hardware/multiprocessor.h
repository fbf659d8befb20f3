#pragma once

#include <span>

#include "app/base/phrase.h"
#include "app/model/image.h"

namespace gridlens {

constexpr Count kUnlimited = INT64_MAX;
// A block gets more than this only if its kernel opts in, which the model takes for granted.
constexpr Count kSharedBytesWithoutOptIn = Count{48} * 1024;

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
  // These three are for real SMs. The number of 9.0 is 90.
  int number() const;
  Count sharedBytesPerBlock() const;
  Count registersPerBlock() const;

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
// The GPU to compile for under this --arch: the default if that is empty or made up.
Multiprocessor realArchitecture(std::string_view arch);

}  // namespace gridlens
