#include "app/model/cost/demand.h"

#include <cmath>

namespace gridlens {
namespace {

using ptx::Costs;
using ptx::Instruction;
using ptx::WorkKind;

constexpr double kIssueCycles = 0.25;  // each of an SM's four schedulers starts an instruction in a cycle
constexpr std::uint32_t kVectorBytes = 16;

double real(Count count) { return static_cast<double>(count); }

class DemandFinder {
 public:
  DemandFinder(const Costs& costs, const GpuModel& gpu, const Placement& placement, const DramUse& dram,
               const std::optional<Mending>& mending)
      : costs_(costs),
        program_(costs.setup->program),
        gpu_(gpu),
        placement_(placement),
        dram_(dram),
        mending_(mending),
        demands_(program_.code.size()) {}

  std::vector<Demand> find() && {
    const double fullWarp = lanesAtMendedBranch();
    for (const Costs::Stretch& stretch : costs_.stretches) {
      if (stretch.counts.total == 0) continue;
      const double kept = std::min(1.0, lanesOf(stretch) / fullWarp);
      for (std::uint32_t number = stretch.first; number < stretch.end; ++number) {
        demands_[number].runs = real(stretch.counts.total);
        addInstruction(stretch, number);
        demands_[number].runs *= kept;
        for (double& cycles : demands_[number].cycles) cycles *= kept;
      }
    }
    addDram();
    return std::move(demands_);
  }

 private:
  static double lanesOf(const Costs::Stretch& stretch) {
    return ptx::kLanes - real(stretch.counts.idleLanes) / real(stretch.counts.total);
  }

  bool mends(Costs::Kind kind, const Instruction& instruction) const {
    return mending_ && mending_->kind == kind && mending_->line == instruction.line;
  }

  // Without divergence, the code after the branch would run with as many lanes as reach it.
  double lanesAtMendedBranch() const {
    double lanes = 1;
    for (const Costs::Stretch& stretch : costs_.stretches) {
      if (stretch.counts.divergent > 0 && mends(Costs::branch, program_.code[stretch.end - 1]))
        lanes = std::max(lanes, lanesOf(stretch));
    }
    return lanes;
  }

  void addInstruction(const Costs::Stretch& stretch, std::uint32_t number) {
    const Instruction& instruction = program_.code[number];
    Demand& demand = demands_[number];
    if (instruction.work.kind == WorkKind::none) return;
    if (instruction.work.kind == WorkKind::tensor) {
      const double flopsPerCycle = gpu_.tensorTeraflops * 1000 / gpu_.gigahertz / gpu_.multiprocessors;
      demand.of(GpuPart::tensor) = demand.runs * 2 * ptx::kLanes / flopsPerCycle;
    } else if (instruction.work.kind == WorkKind::access) {
      addAccess(stretch, number);
    } else {
      addCalculation(instruction, demand);
    }
  }

  void addCalculation(const Instruction& instruction, Demand& demand) const {
    const WorkKind kind = instruction.work.kind;
    const GpuModel::Timing& timing = gpu_.timingOf(kind);
    const double cycles = demand.runs * timing.cycles;
    demand.latency = timing.latency;
    demand.of(GpuPart::issue) = demand.runs * kIssueCycles;
    switch (kind) {
      case WorkKind::logic: demand.of(GpuPart::logic) = cycles; break;
      case WorkKind::product: demand.of(GpuPart::multiplier) = cycles; break;
      case WorkKind::doublePrecision:
      case WorkKind::doubleQuotient: demand.of(GpuPart::doubles) = cycles; break;
      case WorkKind::special:
      case WorkKind::conversion: demand.of(GpuPart::special) = cycles; break;
      case WorkKind::shuffle: demand.of(GpuPart::shared) = cycles; break;
      default: demand.of(GpuPart::issue) = cycles;
    }
  }

  void addAccess(const Costs::Stretch& stretch, std::uint32_t number) {
    const Instruction& instruction = program_.code[number];
    Demand& demand = demands_[number];
    const auto global = costs_.global.find(number);
    const auto shared = costs_.shared.find(number);
    const bool isAtomic = instruction.op == ptx::Op::atomic;
    if (instruction.space == ptx::Space::constant) return;  // it becomes an operand
    demand.of(GpuPart::issue) = demand.runs * kIssueCycles;
    if (shared != costs_.shared.end() && isAtomic) {
      addSharedAtomic(instruction, shared->second, demand);
    } else if (shared != costs_.shared.end()) {
      addShared(stretch, number, shared->second);
    }
    if (global != costs_.global.end()) {
      isAtomic ? addGlobalAtomic(global->second, demand) : addGlobal(instruction, global->second, demand);
    } else if (shared == costs_.shared.end()) {
      demand.of(GpuPart::l1) = demand.runs * gpu_.l1RequestCycles * std::ceil(instruction.accessBytes() / 4.0);
      demand.latency = gpu_.l1Latency;  // of local memory
    }
  }

  // ptxas joins loads of neighbouring words into one vector. Gives the load of its first word, if this is in one.
  std::optional<std::uint32_t> startOfVector(const Costs::Stretch& stretch, std::uint32_t number) const {
    constexpr std::uint32_t kReach = 256;
    const Instruction& load = program_.code[number];
    if (load.op != ptx::Op::load || load.accessBytes() >= kVectorBytes || load.polls) return std::nullopt;
    const auto sibling = [&](ptx::Word offset) -> std::optional<std::uint32_t> {
      const std::uint32_t end = std::min(stretch.end, number + kReach);
      for (std::uint32_t at = std::max(stretch.first + kReach, number) - kReach; at < end; ++at) {
        const Instruction& other = program_.code[at];
        if (other.op == ptx::Op::load && other.base == load.base && other.offset == offset) return at;
      }
      return std::nullopt;
    };
    const ptx::Word within = costs_.shared.at(number).sampled.addressBits % kVectorBytes;
    const std::optional<std::uint32_t> first = sibling(load.offset - within);
    if (!first || !costs_.shared.contains(*first) || costs_.shared.at(*first).sampled.requests == 0 ||
        costs_.shared.at(*first).sampled.addressBits % kVectorBytes != 0)
      return std::nullopt;
    return within != 0 || sibling(load.offset + load.accessBytes()) ? first : std::nullopt;
  }

  void addShared(const Costs::Stretch& stretch, std::uint32_t number, const Costs::Traffic& traffic) {
    const Instruction& instruction = program_.code[number];
    Demand& demand = demands_[number];
    const std::optional<std::uint32_t> vector = startOfVector(stretch, number);
    demand.latency = gpu_.sharedLatency;
    if (vector && *vector != number) {
      demand.of(GpuPart::issue) = 0;
      return;
    }
    const bool isMended = instruction.work.isPartOfTensor ||
                          mends(instruction.op == ptx::Op::load ? Costs::sharedLoad : Costs::sharedStore, instruction);
    const double requests = real(traffic.cost.requests);
    const double cycles = real(isMended ? traffic.cost.least : traffic.cost.paid) * gpu_.sharedPassCycles;
    const bool isWide = vector || instruction.accessBytes() == kVectorBytes;
    demand.of(GpuPart::shared) = std::max(cycles, isWide ? requests * gpu_.sharedVectorCycles : 0);
    demand.latency += demand.of(GpuPart::shared) / requests;
  }

  // From the sampled blocks to all.
  static double scaled(const Costs::Traffic& traffic, Count sampled, Count otherwise) {
    if (traffic.sampled.requests == 0) return real(otherwise);
    return real(sampled) * real(traffic.cost.requests) / real(traffic.sampled.requests);
  }

  void addSharedAtomic(const Instruction& instruction, const Costs::Traffic& traffic, Demand& demand) const {
    const ptx::Slot& added = program_.slots[instruction.sources[0]];
    const double requests = real(traffic.cost.requests);
    const double passes = real(traffic.cost.paid);
    double& cycles = demand.of(GpuPart::sharedAtomics);
    demand.latency = gpu_.sharedLatency;
    if (instruction.mode.type.isFloat() || instruction.mode.type.bits == 64) {
      // It is a loop around a compare-and-swap, in which one thread of the block wins at each address. Where the lanes
      // of a warp meet, those of the other warps are taken to meet there too.
      const double waiting = scaled(traffic, traffic.sampled.mostAtOneAddress, traffic.cost.requests) - requests;
      const double rounds = requests + waiting * placement_.warpsPerBlock;
      cycles = rounds * gpu_.sharedFloatAtomicCycles +
               (passes - requests) * (gpu_.sharedPassCycles + gpu_.sharedAtomicCycles);
      demand.latency = gpu_.sharedFloatAtomicLatency * rounds / requests;
    } else if (instruction.mode.atomic == ptx::AtomicOp::add && added.kind == ptx::Slot::constant && added.value == 1 &&
               gpu_.sm.number() >= 80) {
      cycles = passes * gpu_.sharedAtomicCycles;  // one instruction counts the lanes of each address
    } else {
      cycles = scaled(traffic, traffic.sampled.turns, traffic.cost.paid) * gpu_.sharedAtomicCycles;
    }
  }

  void addGlobalAtomic(const Costs::Traffic& traffic, Demand& demand) const {
    const double turns = scaled(traffic, traffic.sampled.turns, traffic.cost.paid);
    demand.l2Sectors = real(traffic.cost.paid);
    demand.of(GpuPart::l2Atomics) = turns / gpu_.atomicRate * gpu_.gigahertz;
    demand.of(GpuPart::l1) = turns * gpu_.l1LineCycles;
    demand.latency = gpu_.l2Latency;
  }

  // The sectors that the block has touched before, and that other warps have since pushed out of L1.
  double evictedSectors(const Costs::Traffic& traffic) const {
    const double lines = placement_.l1Bytes / ptx::kLineBytes / placement_.blocksAtOnce();
    if (real(costs_.sampled.lines) <= lines * real(costs_.sampled.blocks)) return 0;
    double evicted = 0;
    for (int width = 1; width < ptx::SampledRequests::kDistances; ++width) {
      const double between = std::ldexp(0.75, width) * placement_.warpsPerBlock;
      evicted += scaled(traffic, traffic.sampled.reusedSectors[width], 0) * std::clamp(1 - lines / between, 0.0, 1.0);
    }
    return evicted;
  }

  // How much of what is new to a block is new to its SM too. A small table stays there from block to block.
  double newToSm(const Costs::Traffic& traffic, double newSectors) const {
    const double sectors = dram_.byAllocation.at(traffic.allocation).touchedSectors;
    if (sectors * ptx::kSectorBytes > placement_.l1Bytes / 2 || newSectors == 0) return 1;
    return std::min(1.0, sectors * placement_.busySms * real(costs_.setup->blocks) / placement_.blocks / newSectors);
  }

  void addGlobal(const Instruction& instruction, const Costs::Traffic& traffic, Demand& demand) const {
    const bool loads = instruction.op == ptx::Op::load;
    const double requests = real(traffic.cost.requests);
    const double least = real(traffic.cost.least);
    const double fewestLines = std::max(requests, least / ptx::kSectorsPerLine);
    const bool isMended = mends(loads ? Costs::globalLoad : Costs::globalStore, instruction);
    const double lines = isMended ? fewestLines : scaled(traffic, traffic.sampled.lines, traffic.cost.paid);
    demand.of(GpuPart::l1) = std::max(requests * gpu_.l1RequestCycles, lines * gpu_.l1LineCycles);

    // Stores and volatile loads pass through L1.
    double sectors = isMended ? least : real(traffic.cost.paid);
    double l2Lines = lines;
    double waits = 1;
    if (loads && !instruction.polls) {
      const double newSectors = scaled(traffic, traffic.sampled.newSectors, traffic.cost.paid);
      const double missed = newToSm(traffic, newSectors);
      const double evicted = isMended ? 0 : evictedSectors(traffic);
      l2Lines = missed * scaled(traffic, traffic.sampled.newLines, traffic.cost.paid) + evicted * lines / sectors;
      sectors = std::min(sectors, missed * newSectors + evicted);
      if (isMended) l2Lines = std::min(l2Lines, sectors * fewestLines / least);
      waits = std::min(
          1.0, (missed * scaled(traffic, traffic.sampled.newToWarp, traffic.cost.requests) + evicted) / requests);
    }
    demand.l2Sectors = sectors;
    const double nanoseconds = std::max(sectors * ptx::kSectorBytes / (loads ? gpu_.l2LoadRate : gpu_.l2StoreRate),
                                        l2Lines / (loads ? gpu_.l2LoadLineRate : gpu_.l2StoreLineRate));
    demand.of(loads ? GpuPart::l2Loads : GpuPart::l2Stores) = nanoseconds * gpu_.gigahertz;
    if (!loads) return;
    const double fromDram =
        std::min(1.0, dram_.byAllocation.at(traffic.allocation).readSectors / std::max(sectors, 1.0));
    const double farLatency = std::lerp(gpu_.l2Latency, gpu_.dramLatency, fromDram * (1 - dram_.warmth));
    demand.latency = std::lerp(gpu_.l1Latency, farLatency, waits) + demand.of(GpuPart::l1) / requests;
  }

  // An allocation's traffic is shared out among the instructions that cause it.
  void addDram() {
    std::map<std::pair<int, bool>, double> asked;
    std::map<int, bool> isMended;
    const auto keyOf = [&](std::uint32_t number, const Costs::Traffic& traffic) {
      return std::pair(traffic.allocation, program_.code[number].op == ptx::Op::load);
    };
    for (const auto& [number, traffic] : costs_.global) {
      const auto key = keyOf(number, traffic);
      asked[key] += demands_[number].l2Sectors;
      isMended[key.first] |= mends(key.second ? Costs::globalLoad : Costs::globalStore, program_.code[number]);
    }
    for (const auto& [number, traffic] : costs_.global) {
      const auto [allocation, loads] = keyOf(number, traffic);
      const DramTraffic& all = dram_.byAllocation.at(allocation);
      const bool fills = !loads && !asked.contains({allocation, true});
      double sectors = loads ? all.readSectors : all.writtenSectors + (fills ? all.readSectors : 0);
      double pairs = loads ? all.readPairs : all.writtenPairs + (fills ? all.readPairs : 0);
      const double sum = std::max(asked.at({allocation, loads}), 1.0);
      if (isMended.at(allocation)) {
        sectors = std::min({sectors, sum, all.touchedSectors});
        pairs = 0;
      }
      const double nanoseconds =
          std::max(sectors * ptx::kSectorBytes / gpu_.dramRate, (1 - dram_.warmth) * pairs / gpu_.dramPairRate);
      demands_[number].of(GpuPart::dram) = nanoseconds * gpu_.gigahertz * demands_[number].l2Sectors / sum;
    }
  }

  const Costs& costs_;
  const ptx::Program& program_;
  const GpuModel& gpu_;
  const Placement& placement_;
  const DramUse& dram_;
  const std::optional<Mending>& mending_;
  std::vector<Demand> demands_;
};

}  // namespace

Placement placementOf(const ptx::Setup& setup, const GpuModel& gpu, KernelNeeds needs, double blocks) {
  constexpr double kLeastL1Bytes = 16 * 1024;
  Placement placement{.blocks = blocks,
                      .warpsPerBlock = real(ceilDivide(Count{setup.threadsPerBlock}, kWarpSize)),
                      .roomPerSm = real(std::max<Count>(1, occupancyOf(gpu.sm, setup.threadsPerBlock, needs).blocks)),
                      .busySms = std::min(blocks, gpu.multiprocessors),
                      .blocksOfBusiest = std::ceil(blocks / gpu.multiprocessors)};
  placement.waves = blocks / placement.roomPerSm / gpu.multiprocessors;
  placement.l1Bytes = std::max(kLeastL1Bytes, gpu.l1Kilobytes * 1000 - placement.roomPerSm * real(needs.sharedBytes));
  return placement;
}

std::vector<Demand> demandsOf(const Costs& costs, const GpuModel& gpu, const Placement& placement, const DramUse& dram,
                              const std::optional<Mending>& mending) {
  return DemandFinder(costs, gpu, placement, dram, mending).find();
}

}  // namespace gridlens
