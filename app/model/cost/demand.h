#pragma once

// What each instruction of a launch asks of a GPU's parts.

#include "app/model/cost/dram_traffic.h"
#include "app/model/hardware/occupancy.h"

namespace gridlens {

// The launch as it would be if one line had no bank conflicts, were coalesced, or kept its lanes together.
struct Mending {
  ptx::Costs::Kind kind;
  std::uint32_t line;
};

// The parts that work side by side. Those before `l1` calculate, and each SM has its own up to `sharedAtomics`.
enum class GpuPart : std::uint8_t {
  issue,
  logic,
  multiplier,
  doubles,
  special,
  tensor,
  l1,
  shared,
  sharedAtomics,
  l2Loads,
  l2Stores,
  l2Atomics,
  dram,
};
inline constexpr std::size_t kGpuParts = 13;

struct Demand {
  double runs = 0;                         // by warps
  std::array<double, kGpuParts> cycles{};  // of all runs
  double latency = 0;                      // of one
  double l2Sectors = 0;

  double& of(GpuPart part) { return cycles[static_cast<std::size_t>(part)]; }
  double of(GpuPart part) const { return cycles[static_cast<std::size_t>(part)]; }
  // Of the parts that calculate.
  GpuPart busiestPipe() const {
    return static_cast<GpuPart>(std::max_element(cycles.begin(), cycles.begin() + static_cast<int>(GpuPart::l1)) -
                                cycles.begin());
  }
};

// How a launch's blocks sit on the GPU.
struct Placement {
  double blocks = 0;
  double warpsPerBlock = 0;
  double roomPerSm = 0;        // for blocks
  double busySms = 0;          // those that get any
  double blocksOfBusiest = 0;  // one after the other, or at once
  double waves = 0;            // how many times they fill the GPU
  double l1Bytes = 0;          // that shared memory leaves

  double blocksAtOnce() const { return std::min(roomPerSm, blocksOfBusiest); }
};

Placement placementOf(const ptx::Setup& setup, const GpuModel& gpu, KernelNeeds needs, double blocks);

// By instruction.
std::vector<Demand> demandsOf(const ptx::Costs& costs, const GpuModel& gpu, const Placement& placement,
                              const DramUse& dram, const std::optional<Mending>& mending);

}  // namespace gridlens
