#pragma once

// How many blocks one SM can hold at once. A model: it counts room, and says nothing of speed.

#include <array>

#include "app/base/choices.h"
#include "app/model/hardware/multiprocessor.h"
#include "app/model/limits.h"

namespace gridlens {

constexpr Count kMostRegistersPerThread = 255;

// What a kernel asks of an SM besides threads.
struct KernelNeeds {
  Count registers = 16;   // for each thread
  Count sharedBytes = 0;  // for each block

  friend bool operator==(const KernelNeeds&, const KernelNeeds&) = default;
};

enum class Resource : std::uint8_t { threads, blocks, registers, shared };
GRIDLENS_NAMES(Resource, "threads", "blocks", "registers", "shared")

struct Occupancy {
  Count blocks = 0;
  Count warps = 0;
  Count threads = 0;
  double fraction = 0;  // of the SM's warps; of its threads, if it is made up
  std::array<Count, 4> blocksByResource{};

  Count allowedBy(Resource resource) const { return blocksByResource.at(static_cast<std::size_t>(resource)); }
  bool limitedBy(Resource resource) const { return allowedBy(resource) == blocks; }
};

Occupancy occupancyOf(const Multiprocessor& sm, Count threadsPerBlock, KernelNeeds needs);
// Why a real SM cannot hold even one block of up to 1024 threads, though its kernel has opted in.
std::optional<Refusal> refusalOf(const Multiprocessor& sm, Count threadsPerBlock, KernelNeeds needs);

}  // namespace gridlens
