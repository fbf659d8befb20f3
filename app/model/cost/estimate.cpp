#include "app/model/cost/estimate.h"

#include <cmath>
#include <numeric>

#include "app/model/cost/launch_timing.h"

namespace gridlens {
namespace {

constexpr Count kUsualRegisters = 32;  // where there was no ptxas to count them
constexpr double kWavesOfLongLaunch = 64;

Placement placeBlocks(const KernelLaunch& launch, double growth) {
  const ptx::Setup& setup = *launch.observed->costs->setup;
  const KernelNeeds needs{launch.signature->registers.value_or(kUsualRegisters), launch.needs().sharedBytes};
  return placementOf(setup, *launch.gpu, needs, growth * static_cast<double>(setup.blocks));
}

// Each bottleneck counts as much as it does in the total, and is shared out among the instructions that load it.
std::vector<LineShare> lineSharesOf(const KernelLaunch& launch, const LaunchTiming& timing) {
  const ptx::Program& program = launch.observed->costs->setup->program;
  std::map<std::pair<std::uint32_t, std::uint32_t>, BottleneckCycles> bySite;
  BottleneckCycles sums;
  for (std::size_t number = 0; number < program.code.size(); ++number) {
    const ptx::Site site = program.code[number].site();
    if (timing.demands()[number].runs == 0 || site.line == 0) continue;
    const BottleneckCycles part = timing.partOf(number);
    BottleneckCycles& ofSite = bySite[{site.line, site.place}];
    for (std::size_t i = 0; i < kBottlenecks; ++i) {
      ofSite.each[i] += part.each[i];
      sums.each[i] += part.each[i];
    }
  }
  std::map<FileLine, BottleneckCycles> byLine;
  double whole = 0;
  for (const auto& [site, part] : bySite) {
    BottleneckCycles& ofLine = byLine[launch.placesOf({site.first, site.second}).front()];
    for (std::size_t i = 0; i < kBottlenecks; ++i) {
      if (part.each[i] == 0) continue;
      const double weight = weightOfBottleneck(timing.alone().each[i]) * part.each[i] / sums.each[i];
      ofLine.each[i] += weight;
      whole += weight;
    }
  }
  std::vector<LineShare> lines;
  for (const auto& [place, weights] : byLine) {
    const double weight = std::accumulate(weights.each.begin(), weights.each.end(), 0.0);
    if (weight > 0) lines.push_back({place, weight / whole, weights.largest()});
  }
  std::ranges::stable_sort(lines, std::greater(), &LineShare::share);
  return lines;
}

CostCounts countsOf(const ptx::Costs& costs, const DramUse& dram, const Placement& placement,
                    const LaunchTiming& timing) {
  const ptx::Program& program = costs.setup->program;
  CostCounts counts{.blocks = costs.setup->blocks,
                    .warpsPerSm = std::llround(placement.blocksAtOnce() * placement.warpsPerBlock)};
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
    counts.l2Bytes += std::llround(timing.demands()[number].l2Sectors) * ptx::kSectorBytes;
  for (const auto& [number, traffic] : dram.byAllocation)
    counts.dramBytes += std::llround(traffic.readSectors + traffic.writtenSectors) * ptx::kSectorBytes;
  return counts;
}

}  // namespace

LaunchCost estimateCost(const KernelLaunch& launch) {
  const ptx::Costs& costs = *launch.observed->costs;
  const GpuModel& gpu = *launch.gpu;
  const DramUse dram = dramUseOf(costs, gpu);
  const Placement placement = placeBlocks(launch, 1);
  const LaunchTiming timing(costs, gpu, placement, dram);
  const double cyclesPerMs = gpu.gigahertz * 1e6;
  LaunchCost cost{.gpu = {gpu.name, gpu.title, gpu.source, gpu.peakGigaflops(ptx::WorkKind::single),
                          gpu.peakGigaflops(ptx::WorkKind::doublePrecision), gpu.tensorTeraflops * 1000, gpu.dramRate},
                  .counts = countsOf(costs, dram, placement, timing),
                  .estimateMs = timing.total() / cyclesPerMs,
                  .bottleneck = timing.rivals().largest(),
                  .waves = placement.waves,
                  .busyMs = timing.busy() / cyclesPerMs,
                  .lines = lineSharesOf(launch, timing)};
  for (std::size_t i = 0; i < kBottlenecks; ++i) cost.milliseconds[i] = timing.alone().each[i] / cyclesPerMs;
  return cost;
}

bool isTooSmallToJudge(const LaunchCost& cost) {
  return 4 * cost.millisecondsOf(Bottleneck::launch) > cost.estimateMs && cost.waves < kWavesOfLongLaunch;
}

std::vector<double> gainsOf(const KernelLaunch& launch, const std::vector<Mending>& mendings) {
  const ptx::Costs& costs = *launch.observed->costs;
  const DramUse dram = dramUseOf(costs, *launch.gpu);
  const Placement placement =
      placeBlocks(launch, isTooSmallToJudge(*launch.cost) ? kWavesOfLongLaunch / launch.cost->waves : 1);
  const double asItIs = LaunchTiming(costs, *launch.gpu, placement, dram).total();
  std::vector<double> gains;
  gains.reserve(mendings.size());
  for (const Mending& mending : mendings)
    gains.push_back(asItIs / LaunchTiming(costs, *launch.gpu, placement, dram, mending).total());
  return gains;
}

}  // namespace gridlens
