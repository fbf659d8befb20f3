#include "app/ptx/checks/costs.h"

namespace gridlens::ptx {
namespace {

class CostCounter final : public Observer {
 public:
  CostCounter(Costs& all, const Program& program) : all_(all), program_(program), costs_(program.code.size()) {}

  bool watches(const Instruction& instruction, int /*allocation*/) override { return watchesShared(instruction); }
  // Which lane holds what of a fragment is not the user's choice.
  bool watchesShared(const Instruction& instruction) override {
    return instruction.op != Op::atomic && instruction.mnemonic != "wmma";
  }

  bool takesRepeatsAtOnce() const override { return true; }
  void access(const AccessEvent& event) override { CostCounter::repeat(event, 1); }
  void accessTogether(const AccessEvent& event) override { CostCounter::repeat(event, 1); }

  void repeat(const AccessEvent& event, std::int64_t times) override {
    const bool isShared = event.allocation == kSharedMemory;
    if (event.stride % (isShared ? kBankBytes : kSectorBytes) != 0)
      return event.forEachWarp([&](const AccessEvent& one) { CostCounter::repeat(one, times); });
    times *= event.warps;
    const AddressPattern& pattern = event.pattern;
    const int paid = isShared ? pattern.bankPasses(event.base) : pattern.sectors(event.base);
    const int least = isShared ? (pattern.bytesUsed() - 1) / (kBanks * kBankBytes) + 1
                               : (pattern.bytesUsed() - 1) / static_cast<int>(kSectorBytes) + 1;
    Costs::Cost& cost = costs_[program_.numberOf(event.instruction)][isShared];
    cost.requests += times;
    cost.paid += paid * times;
    cost.least += least * times;
    if (cost.firstThread == INT64_MAX && paid > least) {
      cost.firstThread = running.threadAt(event.warp, std::countr_zero(pattern.lanes()));
      cost.place = event.instruction.place;
    }
  }

  void countBranches(const Instruction& instruction, const BranchCounts& counts) override {
    // A loop that all lanes take alike must not thin out the `if` on its line, so it counts for no line.
    all_.byKind[Costs::branch][counts.divergent > 0 ? instruction.line : 0].merge(
        {counts.total, counts.divergent, counts.divergent - counts.scattered, counts.firstDivergentThread,
         instruction.place});
  }

  void finish() override {
    for (const Instruction& instruction : program_.code) {
      const auto& [global, shared] = costs_[program_.numberOf(instruction)];
      const bool loads = instruction.op == Op::load;
      if (global.requests > 0)
        all_.byKind[loads ? Costs::globalLoad : Costs::globalStore][instruction.line].merge(global);
      if (shared.requests > 0)
        all_.byKind[loads ? Costs::sharedLoad : Costs::sharedStore][instruction.line].merge(shared);
    }
  }

 private:
  Costs& all_;
  const Program& program_;
  std::vector<std::array<Costs::Cost, 2>> costs_;  // by instruction
};

}  // namespace

void Costs::Cost::merge(const Cost& other) {
  requests += other.requests;
  paid += other.paid;
  least += other.least;
  if (other.firstThread < firstThread) place = other.place;
  firstThread = std::min(firstThread, other.firstThread);
}

std::unique_ptr<Observer> Costs::observer(const Program& program) {
  return std::make_unique<CostCounter>(*this, program);
}

Costs::Cost Costs::total(Kind kind) const {
  Cost sum;
  for (const auto& [line, cost] : byKind[kind]) sum.merge(cost);
  return sum;
}

}  // namespace gridlens::ptx
