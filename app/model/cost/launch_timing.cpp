#include "app/model/cost/launch_timing.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace gridlens {

LaunchTiming::LaunchTiming(const ptx::Costs& costs, const GpuModel& gpu, const Placement& placement,
                           const DramUse& dram, const std::optional<Mending>& mending)
    : costs_(costs),
      gpu_(gpu),
      placement_(placement),
      warmth_(dram.warmth),
      demands_(demandsOf(costs, gpu, placement, dram, mending)),
      path_(warpPathOf(costs, demands_)) {
  Demand all;
  for (const Demand& demand : demands_) {
    for (std::size_t part = 0; part < kGpuParts; ++part) all.cycles[part] += demand.cycles[part];
  }
  busiestPipe_ = all.busiestPipe();
  if (all.of(GpuPart::l2Stores) > all.of(GpuPart::l2Loads)) busiestOfL2_ = GpuPart::l2Stores;
  alone_ = cyclesOf(all);
  alone_[Bottleneck::atomics] = std::max(alone_[Bottleneck::atomics], hottestLineCycles());
  const double waves = placement.blocksOfBusiest / placement.blocksAtOnce();
  alone_[Bottleneck::latency] = waves * path_.usual + (waves - 1) * gpu.blockLatency + tail();
  alone_[Bottleneck::blocks] = placement.blocks * gpu.blockNs * gpu.gigahertz;
  alone_[Bottleneck::launch] = 1000 * gpu.launchUs * gpu.gigahertz;
}

BottleneckCycles LaunchTiming::cyclesOf(const Demand& demand) const {
  const double growth = placement_.blocks / static_cast<double>(costs_.setup->blocks);
  const double ofBusiestSm = growth * placement_.blocksOfBusiest / placement_.blocks;
  // A few SMs cannot draw all that L2 could give.
  const double ofL2 = growth * std::max(1.0, gpu_.l2LoadRate / gpu_.l2RateOfOneSm / placement_.busySms);
  BottleneckCycles cycles;
  cycles[Bottleneck::dram] = growth * demand.of(GpuPart::dram);
  cycles[Bottleneck::l2] = ofL2 * demand.of(busiestOfL2_);
  cycles[Bottleneck::l1] = ofBusiestSm * demand.of(GpuPart::l1);
  cycles[Bottleneck::shared] = ofBusiestSm * demand.of(GpuPart::shared);
  cycles[Bottleneck::compute] = ofBusiestSm * demand.of(busiestPipe_);
  cycles[Bottleneck::atomics] =
      ofBusiestSm * demand.of(GpuPart::sharedAtomics) + growth * demand.of(GpuPart::l2Atomics);
  return cycles;
}

// L2 serves the atomics of a few neighbouring lines in turn. A line that most sampled blocks use is taken to be used
// by all.
double LaunchTiming::hottestLineCycles() const {
  const auto linesInTurn = static_cast<ptx::Word>(std::ceil(gpu_.atomicLinesInTurn));
  std::map<ptx::Word, double> nanoseconds;
  double most = 0;
  for (const auto& [key, line] : costs_.sampled.atomicLines) {
    const double own =
        std::max(static_cast<double>(line.rounds) * (line.hasFloats ? gpu_.atomicFloatNs : gpu_.atomicIntegerNs),
                 static_cast<double>(line.turns) * gpu_.atomicLineNs / ptx::kSectorsPerLine);
    const bool isCommon = 2 * line.blocks > costs_.sampled.blocks;
    double& sum = nanoseconds[key / linesInTurn];
    sum += isCommon ? own * placement_.blocks / static_cast<double>(costs_.sampled.blocks) : own;
    most = std::max(most, sum);
  }
  return most * gpu_.gigahertz;
}

BottleneckCycles LaunchTiming::rivals() const {
  BottleneckCycles joined = alone_;
  const bool isShared = alone_[Bottleneck::shared] > alone_[Bottleneck::l1];
  joined[isShared ? Bottleneck::shared : Bottleneck::l1] +=
      std::exchange(joined[isShared ? Bottleneck::l1 : Bottleneck::shared], 0);
  return joined;
}

BottleneckCycles LaunchTiming::partOf(std::size_t instruction) const {
  BottleneckCycles part = cyclesOf(demands_[instruction]);
  part[Bottleneck::latency] = path_.cycles[instruction];
  return part;
}

double LaunchTiming::running() const {
  BottleneckCycles limits = rivals();
  limits[Bottleneck::dram] *= 1 - warmth_;
  limits[Bottleneck::latency] -= tail();
  limits[Bottleneck::launch] = 0;
  const double weights =
      std::transform_reduce(limits.each.begin(), limits.each.end(), 0.0, std::plus(), weightOfBottleneck);
  return std::sqrt(std::sqrt(weights)) + tail();
}

// No launch is taken to beat DRAM, since there is no telling what it finds in L2.
double LaunchTiming::total() const {
  return std::max(alone_[Bottleneck::launch] + running(), alone_[Bottleneck::dram]);
}

// Others can have the SMs that it leaves, and the time in which its warps only wait.
double LaunchTiming::busy() const {
  BottleneckCycles working = rivals();
  working[Bottleneck::latency] = working[Bottleneck::launch] = 0;
  const double ofSms = std::min(running(), working[working.largest()]) * placement_.busySms / gpu_.multiprocessors;
  return std::max({std::min(placement_.waves, 1.0) * running(), ofSms, alone_[Bottleneck::dram]});
}

}  // namespace gridlens
