#include "app/ptx/cost/costs.h"

namespace gridlens::ptx {
namespace {

class CostCounter final : public Observer {
 public:
  explicit CostCounter(Costs& all)
      : all_(all),
        setup_(*all.setup),
        program_(setup_.program),
        traffic_(program_.code.size()),
        touched_(setup_.device.allocations.size()),
        sampler_(setup_.blocks) {}

  bool watchesShared(const Instruction& /*instruction*/) override { return true; }
  bool takesRepeatsAtOnce() const override { return true; }

  void startBlock() override {
    sampler_.startBlock(running.block);
    if (running.block < nextPartAt_) return;
    part_ = static_cast<int>(running.block * SectorMap::kParts / setup_.blocks);
    nextPartAt_ = ((part_ + 1) * setup_.blocks + SectorMap::kParts - 1) / SectorMap::kParts;
  }
  void endBlock() override { sampler_.endBlock(); }

  void access(const AccessEvent& event) override { CostCounter::accessTogether(event); }
  void accessTogether(const AccessEvent& event) override {
    Costs::Traffic& traffic = count(event, 1);
    if (event.allocation != kSharedMemory) markSectors(event);
    if (sampler_.isOn()) event.forEachWarp([&](const AccessEvent& one) { sampler_.access(one, traffic.sampled); });
  }
  void repeat(const AccessEvent& event, std::int64_t times) override { count(event, times); }

  void countSegment(const Instruction& first, const SegmentCounts& counts) override {
    const std::uint32_t number = program_.numberOf(first);
    if (nextStretch_ == all_.stretches.size()) {
      if (nextStretch_ > 0) all_.stretches.back().end = number;
      all_.stretches.push_back({number, static_cast<std::uint32_t>(program_.code.size())});
    }
    all_.stretches[nextStretch_++].counts.merge(counts);
  }

  void finish() override {
    for (std::uint32_t number = 0; number < traffic_.size(); ++number) {
      if (!traffic_[number]) continue;
      add(number, (*traffic_[number])[0], false);
      add(number, (*traffic_[number])[1], true);
    }
    for (int number = 0; number < std::ssize(touched_); ++number) {
      if (touched_[number].isOpen()) all_.touched[number].merge(std::move(touched_[number]));
    }
    all_.sampled.merge(sampler_.seen);
    all_.mostStepsOfWarp = std::max(all_.mostStepsOfWarp, mostStepsOfWarp);
    addBranches();
  }

 private:
  Costs::Traffic& count(const AccessEvent& event, std::int64_t times) {
    const bool isShared = event.allocation == kSharedMemory;
    auto& both = traffic_[program_.numberOf(event.instruction)];
    if (!both) [[unlikely]]
      both = std::make_unique<std::array<Costs::Traffic, 2>>();
    Costs::Traffic& traffic = (*both)[isShared];
    if ((event.stride & ((isShared ? kBankBytes : kSectorBytes) - 1)) == 0) {
      countAlike(event, times * event.warps, traffic);
    } else {
      event.forEachWarp([&](const AccessEvent& one) { countAlike(one, times, traffic); });
    }
    return traffic;
  }

  void countAlike(const AccessEvent& event, std::int64_t times, Costs::Traffic& traffic) const {
    const bool isShared = event.allocation == kSharedMemory;
    const AddressPattern& pattern = event.pattern;
    const auto bytes = static_cast<unsigned>(pattern.bytesUsed());
    const int paid = isShared ? pattern.bankPasses(event.base) : pattern.sectors(event.base);
    const int least = static_cast<int>(isShared ? (bytes - 1) / (kBanks * kBankBytes) : (bytes - 1) / kSectorBytes) + 1;
    traffic.bytes += bytes * times;
    traffic.allocation = std::max(traffic.allocation, event.allocation);
    Costs::Cost& cost = traffic.cost;
    cost.requests += times;
    cost.paid += paid * times;
    cost.least += least * times;
    if (cost.firstThread == INT64_MAX && paid > least) {
      cost.firstThread = running.threadAt(event.warp, std::countr_zero(pattern.lanes()));
      cost.place = event.instruction.place;
    }
  }

  void markSectors(const AccessEvent& event) {
    SectorMap& map = touched_[event.allocation];
    if (!map.isOpen()) [[unlikely]]
      map.open(setup_.device.allocations[event.allocation].size);
    const bool writes = event.instruction.op != Op::load;
    event.forEachRun([&](const AccessEvent::Run& run) { map.mark(run.offset, run.bytes, writes, part_); });
  }

  void add(std::uint32_t number, const Costs::Traffic& traffic, bool isShared) {
    if (traffic.cost.requests == 0) return;
    Costs::Traffic& sum = (isShared ? all_.shared : all_.global)[number];
    sum.cost.merge(traffic.cost);
    sum.bytes += traffic.bytes;
    sum.allocation = std::max(sum.allocation, traffic.allocation);
    sum.sampled.merge(traffic.sampled);
    const Instruction& instruction = program_.code[number];
    // Which lane holds what of a fragment is not the user's choice.
    if (instruction.op == Op::atomic || instruction.work.isPartOfTensor) return;
    const bool loads = instruction.op == Op::load;
    const Costs::Kind kind =
        isShared ? (loads ? Costs::sharedLoad : Costs::sharedStore) : (loads ? Costs::globalLoad : Costs::globalStore);
    all_.byKind[kind][instruction.line].merge(traffic.cost);
  }

  // From the sums so far, which the last core makes whole.
  void addBranches() {
    all_.byKind[Costs::branch].clear();
    for (const Costs::Stretch& stretch : all_.stretches) {
      const Instruction& last = program_.code[stretch.end - 1];
      if (last.op != Op::branch || last.guard == kNoSlot) continue;
      // A loop that all lanes take alike must not thin out the `if` on its line, so it counts for no line.
      all_.byKind[Costs::branch][stretch.counts.divergent > 0 ? last.line : 0].merge(all_.branchAtEndOf(stretch));
    }
  }

  Costs& all_;
  const Setup& setup_;
  const Program& program_;
  std::vector<std::unique_ptr<std::array<Costs::Traffic, 2>>> traffic_;  // by instruction: global, then shared
  std::vector<SectorMap> touched_;                                       // by allocation
  BlockSampler sampler_;
  int part_ = 0;  // of the running block, as in SectorMap
  std::int64_t nextPartAt_ = 0;
  std::size_t nextStretch_ = 0;
};

}  // namespace

void Costs::Cost::merge(const Cost& other) {
  requests += other.requests;
  paid += other.paid;
  least += other.least;
  if (other.firstThread < firstThread) place = other.place;
  firstThread = std::min(firstThread, other.firstThread);
}

std::unique_ptr<Observer> Costs::observer() { return std::make_unique<CostCounter>(*this); }

Costs::Cost Costs::branchAtEndOf(const Stretch& stretch) const {
  const SegmentCounts& counts = stretch.counts;
  return {counts.total, counts.divergent, counts.divergent - counts.scattered, counts.firstDivergentThread,
          setup->program.code[stretch.end - 1].place};
}

Costs::Cost Costs::total(Kind kind) const {
  Cost sum;
  for (const auto& [line, cost] : byKind[kind]) sum.merge(cost);
  return sum;
}

}  // namespace gridlens::ptx
