#pragma once

// Adds up the demands of a launch's instructions. All times are in cycles.

#include "app/model/cost/launch_cost.h"
#include "app/model/cost/warp_path.h"

namespace gridlens {

struct BottleneckCycles {
  double& operator[](Bottleneck which) { return each[static_cast<std::size_t>(which)]; }
  double operator[](Bottleneck which) const { return each[static_cast<std::size_t>(which)]; }
  Bottleneck largest() const { return static_cast<Bottleneck>(std::ranges::max_element(each) - each.begin()); }

  std::array<double, kBottlenecks> each{};
};

// How much a bottleneck counts beside the others. They do not overlap perfectly: two equal ones take a fifth longer
// than one alone.
constexpr double weightOfBottleneck(double cycles) { return cycles * cycles * cycles * cycles; }

class LaunchTiming {
 public:
  // The placement may have more blocks than the launch, which then do what those of the launch do.
  LaunchTiming(const ptx::Costs& costs, const GpuModel& gpu, const Placement& placement, const DramUse& dram,
               const std::optional<Mending>& mending = std::nullopt);

  const std::vector<Demand>& demands() const { return demands_; }
  // What each would take alone.
  const BottleneckCycles& alone() const { return alone_; }
  // The same, but L1 and shared memory are one unit, and the larger of the two stands for both.
  BottleneckCycles rivals() const;
  // What one instruction adds to each.
  BottleneckCycles partOf(std::size_t instruction) const;

  // From the start of the first block to the end of the last.
  double running() const;
  double total() const;
  // For which it leaves no room for a kernel of another stream.
  double busy() const;

 private:
  BottleneckCycles cyclesOf(const Demand& demand) const;
  double hottestLineCycles() const;
  // For which the others wait for the busiest warp.
  double tail() const { return path_.longest - path_.usual; }

  const ptx::Costs& costs_;
  const GpuModel& gpu_;
  Placement placement_;
  double warmth_;
  std::vector<Demand> demands_;
  WarpPath path_;
  GpuPart busiestPipe_ = GpuPart::issue;
  GpuPart busiestOfL2_ = GpuPart::l2Loads;
  BottleneckCycles alone_;
};

}  // namespace gridlens
