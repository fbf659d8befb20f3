#include "app/model/cost/estimate.h"

#include <cmath>

#include <numeric>
#include <utility>
#include "app/model/cost/warp_path.h"

namespace gridlens {
namespace {

using Cycles = std::array<double, kBottlenecks>;

constexpr Count kUsualRegisters = 32;  // where there was no ptxas to count them
constexpr double kWavesOfLongLaunch = 8;

constexpr std::size_t at(Bottleneck bottleneck) { return static_cast<std::size_t>(bottleneck); }

Bottleneck largestOf(const Cycles& cycles) {
  return static_cast<Bottleneck>(std::ranges::max_element(cycles) - cycles.begin());
}

// Limits that are close do not overlap perfectly: two equal ones take a fifth longer than one alone.
double weightOf(double cycles) { return cycles * cycles * cycles * cycles; }
double overlapped(const Cycles& limits) {
  return std::sqrt(std::sqrt(std::transform_reduce(limits.begin(), limits.end(), 0.0, std::plus(), weightOf)));
}

KernelNeeds needsOf(const KernelLaunch& launch) {
  return {launch.signature->registers.value_or(kUsualRegisters), launch.needs().sharedBytes};
}

// The time of `blocks` blocks that do what those of the launch do.
class Timing {
 public:
  Timing(const KernelLaunch& launch, const DramUse& dram, double blocks, const std::optional<Mending>& mending)
      : costs_(*launch.observed->costs),
        gpu_(*launch.gpu),
        growth_(blocks / static_cast<double>(costs_.setup->blocks)),
        warmth_(dram.warmth),
        placement(placementOf(*costs_.setup, gpu_, needsOf(launch), blocks)),
        demands(demandsOf(costs_, gpu_, placement, dram, mending)),
        path_(warpPathOf(costs_, demands)) {
    for (const Demand& demand : demands) {
      for (std::size_t part = 0; part < kGpuParts; ++part) all_.cycles[part] += demand.cycles[part];
    }
    const auto calculating = std::span(all_.cycles).first(static_cast<std::size_t>(GpuPart::l1));
    busiestPipe_ = static_cast<GpuPart>(std::ranges::max_element(calculating) - calculating.begin());
    cycles = cyclesOf(all_);
    cycles[at(Bottleneck::atomics)] = std::max(cycles[at(Bottleneck::atomics)], hottestLineCycles());
    const double waves = placement.blocksOfBusiest / placement.blocksAtOnce();
    cycles[at(Bottleneck::latency)] = waves * path_.usual + (waves - 1) * gpu_.blockLatency + tail();
    cycles[at(Bottleneck::blocks)] = blocks * gpu_.blockNs * gpu_.gigahertz;
  }

  // L1 and shared memory are one unit, so the larger of the two stands for both.
  Cycles rivals() const {
    Cycles joined = cycles;
    const bool isShared = cycles[at(Bottleneck::shared)] > cycles[at(Bottleneck::l1)];
    joined[at(isShared ? Bottleneck::shared : Bottleneck::l1)] +=
        std::exchange(joined[at(isShared ? Bottleneck::l1 : Bottleneck::shared)], 0);
    return joined;
  }

  // Without the launch's own. What is still in L2 need not come from DRAM.
  double total() const {
    Cycles limits = rivals();
    limits[at(Bottleneck::dram)] *= 1 - warmth_;
    limits[at(Bottleneck::latency)] -= tail();
    return overlapped(limits) + tail();
  }

  // No launch is taken to beat DRAM, since there is no telling what came before it.
  double totalWith(double launchCycles) const { return std::max(launchCycles + total(), cycles[at(Bottleneck::dram)]); }

  // By bottleneck: what one instruction adds to it.
  Cycles partOf(std::size_t number) const {
    Cycles part = cyclesOf(demands[number]);
    part[at(Bottleneck::latency)] = path_.cycles[number];
    return part;
  }

 private:
  // For which the others wait for the busiest warp.
  double tail() const { return path_.longest - path_.usual; }

  Cycles cyclesOf(const Demand& demand) const {
    const double ofBusiestSm = growth_ * placement.blocksOfBusiest / placement.blocks;
    // A few SMs cannot draw all that L2 could give.
    const double ofL2 = growth_ * std::max(1.0, gpu_.l2LoadRate / gpu_.l2RateOfOneSm / placement.busySms);
    Cycles some{};
    some[at(Bottleneck::dram)] = growth_ * demand.of(GpuPart::dram);
    some[at(Bottleneck::l2)] =
        ofL2 * demand.of(all_.of(GpuPart::l2Loads) > all_.of(GpuPart::l2Stores) ? GpuPart::l2Loads : GpuPart::l2Stores);
    some[at(Bottleneck::l1)] = ofBusiestSm * demand.of(GpuPart::l1);
    some[at(Bottleneck::shared)] = ofBusiestSm * demand.of(GpuPart::shared);
    some[at(Bottleneck::compute)] = ofBusiestSm * demand.of(busiestPipe_);
    some[at(Bottleneck::atomics)] =
        ofBusiestSm * demand.of(GpuPart::sharedAtomics) + growth_ * demand.of(GpuPart::l2Atomics);
    return some;
  }

  // L2 serves the atomics of a few neighbouring lines in turn. A line that most sampled blocks use is taken to be
  // used by all.
  double hottestLineCycles() const {
    const auto linesInTurn = static_cast<ptx::Word>(std::ceil(gpu_.atomicLinesInTurn));
    std::map<ptx::Word, double> nanoseconds;
    double most = 0;
    for (const auto& [key, line] : costs_.sampled.atomicLines) {
      const double own =
          std::max(static_cast<double>(line.rounds) * (line.hasFloats ? gpu_.atomicFloatNs : gpu_.atomicIntegerNs),
                   static_cast<double>(line.turns) * gpu_.atomicLineNs / ptx::kSectorsPerLine);
      const bool isCommon = 2 * line.blocks > costs_.sampled.blocks;
      double& sum = nanoseconds[key / linesInTurn];
      sum += isCommon ? own * placement.blocks / static_cast<double>(costs_.sampled.blocks) : own;
      most = std::max(most, sum);
    }
    return most * gpu_.gigahertz;
  }

  const ptx::Costs& costs_;
  const GpuModel& gpu_;
  double growth_;
  double warmth_;

 public:
  const Placement placement;
  const std::vector<Demand> demands;
  Cycles cycles{};

 private:
  WarpPath path_;
  Demand all_;
  GpuPart busiestPipe_ = GpuPart::issue;
};

// Each bottleneck counts as much as it does in the total, and is shared out among the instructions that load it.
std::vector<LineShare> lineSharesOf(const KernelLaunch& launch, const Timing& timing) {
  const ptx::Program& program = launch.observed->costs->setup->program;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Cycles> bySite;
  Cycles sums{};
  for (std::size_t number = 0; number < program.code.size(); ++number) {
    const ptx::Site site = program.code[number].site();
    if (timing.demands[number].runs == 0 || site.line == 0) continue;
    const Cycles part = timing.partOf(number);
    Cycles& ofSite = bySite[{site.line, site.place}];
    for (std::size_t i = 0; i < kBottlenecks; ++i) {
      ofSite[i] += part[i];
      sums[i] += part[i];
    }
  }
  std::map<FileLine, Cycles> byLine;
  double whole = 0;
  for (const auto& [site, part] : bySite) {
    Cycles& ofLine = byLine[launch.placesOf({site.first, site.second}).front()];
    for (std::size_t i = 0; i < kBottlenecks; ++i) {
      const double weight = part[i] > 0 ? weightOf(timing.cycles[i]) * part[i] / sums[i] : 0;
      ofLine[i] += weight;
      whole += weight;
    }
  }
  std::vector<LineShare> lines;
  for (const auto& [place, weights] : byLine) {
    const double weight = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (weight > 0) lines.push_back({place, weight / whole, largestOf(weights)});
  }
  std::ranges::stable_sort(lines, std::greater(), &LineShare::share);
  return lines;
}

CostCounts countsOf(const ptx::Costs& costs, const DramUse& dram, const Timing& timing) {
  const ptx::Program& program = costs.setup->program;
  CostCounts counts{.blocks = costs.setup->blocks,
                    .warpsPerSm = std::llround(timing.placement.blocksAtOnce() * timing.placement.warpsPerBlock)};
  for (const auto& [first, end, runs] : costs.stretches) {
    const Count lanes = runs.total * ptx::kLanes - runs.idleLanes;
    counts.divergentBranches += runs.divergent;
    for (const ptx::Instruction& instruction : std::span(program.code).first(end).subspan(first)) {
      const ptx::Work& work = instruction.work;
      counts.flops += lanes * work.flops;
      if (instruction.mode.type.bits == 64) counts.doubleFlops += lanes * work.flops;
      if (work.kind == ptx::WorkKind::tensor) counts.tensorFlops += lanes * work.flops;
      if (work.kind == ptx::WorkKind::barrier) counts.barriers += runs.total;
      if (work.kind == ptx::WorkKind::none || work.kind == ptx::WorkKind::tensor) continue;
      counts.instructions += runs.total;
      counts.activeLanes += lanes;
    }
  }
  const auto addTraffic = [&](const auto& byInstruction, Count& requests, Count& paid) {
    for (const auto& [number, traffic] : byInstruction) {
      const bool isAtomic = program.code[number].op == ptx::Op::atomic;
      (isAtomic ? counts.atomicRequests : requests) += traffic.cost.requests;
      paid += isAtomic ? 0 : traffic.cost.paid;
    }
  };
  addTraffic(costs.global, counts.globalRequests, counts.globalSectors);
  addTraffic(costs.shared, counts.sharedRequests, counts.sharedPasses);
  for (const auto& [number, traffic] : costs.global)
    counts.l2Bytes += std::llround(timing.demands[number].l2Sectors) * ptx::kSectorBytes;
  for (const auto& [number, traffic] : dram.byAllocation)
    counts.dramBytes += std::llround(traffic.readSectors + traffic.writtenSectors) * ptx::kSectorBytes;
  return counts;
}

}  // namespace

LaunchCost estimateCost(const KernelLaunch& launch) {
  const ptx::Costs& costs = *launch.observed->costs;
  const GpuModel& gpu = *launch.gpu;
  const DramUse dram = dramUseOf(costs, gpu);
  const Timing timing(launch, dram, static_cast<double>(costs.setup->blocks), std::nullopt);
  const double cyclesPerMs = gpu.gigahertz * 1e6;
  const double launchCycles = gpu.launchUs / 1000 * cyclesPerMs;
  Cycles rivals = timing.rivals();
  rivals[at(Bottleneck::launch)] = launchCycles;
  const Placement& placement = timing.placement;
  LaunchCost cost{.gpu = {gpu.name, gpu.title, gpu.source, gpu.peakGigaflops(ptx::WorkKind::single),
                          gpu.peakGigaflops(ptx::WorkKind::doublePrecision), gpu.tensorTeraflops * 1000, gpu.dramRate},
                  .counts = countsOf(costs, dram, timing),
                  .estimateMs = timing.totalWith(launchCycles) / cyclesPerMs,
                  .bottleneck = largestOf(rivals),
                  .waves = placement.blocks / placement.roomPerSm / gpu.multiprocessors,
                  .lines = lineSharesOf(launch, timing)};
  for (std::size_t i = 0; i < kBottlenecks; ++i) cost.milliseconds[i] = timing.cycles[i] / cyclesPerMs;
  cost.milliseconds[at(Bottleneck::launch)] = gpu.launchUs / 1000;
  // Kernels of other streams can have the SMs and the room on them that this one leaves.
  rivals[at(Bottleneck::latency)] = rivals[at(Bottleneck::launch)] = 0;
  const double used =
      std::min(1.0, std::ranges::max(rivals) / timing.total()) * placement.busySms / gpu.multiprocessors;
  cost.busyMs = std::max(std::min(cost.waves, 1.0), used) * timing.total() / cyclesPerMs;
  return cost;
}

double gainOf(const KernelLaunch& launch, const Mending& mending) {
  const ptx::Costs& costs = *launch.observed->costs;
  const DramUse dram = dramUseOf(costs, *launch.gpu);
  auto blocks = static_cast<double>(costs.setup->blocks);
  if (launch.cost->bottleneck == Bottleneck::launch) blocks *= std::max(1.0, kWavesOfLongLaunch / launch.cost->waves);
  return Timing(launch, dram, blocks, std::nullopt).total() / Timing(launch, dram, blocks, mending).total();
}

}  // namespace gridlens
