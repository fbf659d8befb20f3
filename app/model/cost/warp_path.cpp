#include "app/model/cost/warp_path.h"
#include <utility>

namespace gridlens {
namespace {

using ptx::Instruction;
using ptx::Op;

constexpr double kSchedulers = 4;

// Runs stretches of code for one warp, with each instruction as early as its sources allow, as ptxas arranges them.
class Scheduler {
 public:
  explicit Scheduler(const ptx::Program& program) : readyAt_(program.slots.size()) {}

  void startStretch() { issuedAt_ = start_ = end_; }

  // Gives the cycles by which the stretch grows.
  double add(const Instruction& instruction, const Demand& demand) {
    double at = std::max({start_, readyAt_[instruction.guard], readyAt_[instruction.base]});
    for (const ptx::SlotId source : instruction.sources) at = std::max(at, readyAt_[source]);
    // A load may read what a store before it writes.
    double& storedAt = storedAt_[instruction.space == ptx::Space::shared];
    if (instruction.op == Op::load && !instruction.work.readsConstantData) at = std::max(at, storedAt);
    if (instruction.op == Op::store || instruction.op == Op::atomic) storedAt = std::max(storedAt, at);

    const bool isAwaited = instruction.op != Op::store && (instruction.op != Op::atomic || instruction.polls);
    const bool endsStretch = instruction.op == Op::barrier || instruction.op == Op::branch;
    const double done = (endsStretch ? std::max(at, end_) : at) + (isAwaited ? demand.latency : 0);
    for (const ptx::SlotId result : std::span(instruction.results).first(instruction.resultCount))
      readyAt_[result] = done;
    // One warp has a quarter of each part that calculates.
    issuedAt_ += kSchedulers * demand.of(demand.busiestPipe()) / demand.runs;
    const double before = std::exchange(end_, std::max({end_, done, issuedAt_}));
    return end_ - before;
  }

 private:
  std::vector<double> readyAt_;  // by slot
  std::array<double, 2> storedAt_{};
  double start_ = 0, issuedAt_ = 0, end_ = 0;
};

}  // namespace

WarpPath warpPathOf(const ptx::Costs& costs, const std::vector<Demand>& demands) {
  const ptx::Program& program = costs.setup->program;
  bool hasBarrier = false;
  int mostWarps = 1;
  for (const auto& [first, end, counts] : costs.stretches) {
    hasBarrier |= counts.total > 0 && program.code[end - 1].op == Op::barrier;
    mostWarps = std::max(mostWarps, std::popcount(counts.warps));
  }
  WarpPath path{std::vector<double>(demands.size())};
  Scheduler scheduler(program);
  double steps = 0;
  for (const auto& [first, end, counts] : costs.stretches) {
    if (counts.total == 0) continue;
    // At a barrier, all warps wait for the few that run a stretch.
    const double sideBySide =
        static_cast<double>(costs.setup->blocks * (hasBarrier ? std::popcount(counts.warps) : mostWarps));
    scheduler.startStretch();
    for (std::uint32_t number = first; number < end; ++number) {
      const Instruction& instruction = program.code[number];
      path.cycles[number] = scheduler.add(instruction, demands[number]) * demands[number].runs / sideBySide;
      path.usual += path.cycles[number];
      steps +=
          (instruction.op == Op::barrier ? ptx::kStepsOfBarrier : 1) * static_cast<double>(counts.total) / sideBySide;
    }
  }
  path.longest = path.usual * std::max(1.0, static_cast<double>(costs.mostStepsOfWarp) / steps);
  return path;
}

}  // namespace gridlens
