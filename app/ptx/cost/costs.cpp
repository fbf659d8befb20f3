#include "app/ptx/cost/costs.h"
#include "app/ptx/cost/patch.h"

namespace gridlens::ptx {
namespace {

// What one core keeps of one instruction.
struct OfInstruction {
  Costs::Traffic global, shared;
  Patch unmarked;
  int unmarkedIn = kSharedMemory;  // its allocation, unless it is empty
  bool writes = false;
};

class CostCounter final : public Observer {
 public:
  explicit CostCounter(Costs& all)
      : all_(all),
        setup_(*all.setup),
        program_(setup_.program),
        kept_(program_.code.size()),
        touched_(setup_.device.allocations.size()),
        sampler_(setup_.blocks) {}

  bool watchesShared(const Instruction& /*instruction*/) override { return true; }
  bool takesRepeatsAtOnce() const override { return true; }

  void startBlock() override {
    sampler_.startBlock(running.block);
    if (running.block < nextPartAt_) return;
    markAllPatches();
    part_ = static_cast<int>(running.block * SectorMap::kParts / setup_.blocks);
    nextPartAt_ = ((part_ + 1) * setup_.blocks + SectorMap::kParts - 1) / SectorMap::kParts;
  }
  void endBlock() override { sampler_.endBlock(); }

  void access(const AccessEvent& event) override { CostCounter::accessTogether(event); }
  void accessTogether(const AccessEvent& event) override {
    OfInstruction& kept = keptOf(event.instruction);
    const bool isShared = event.allocation == kSharedMemory;
    if (isShared) {
      countPasses(event, 1, kept.shared);
    } else {
      countSectors(event, kept.global);
      markSectors(event, kept);
    }
    if (sampler_.isOn()) sample(event, isShared ? kept.shared : kept.global);
  }
  void repeat(const AccessEvent& event, std::int64_t times) override {
    countPasses(event, times, keptOf(event.instruction).shared);
  }

  void countSegment(const Instruction& first, const SegmentCounts& counts) override {
    const std::uint32_t number = program_.numberOf(first);
    if (nextStretch_ == all_.stretches.size()) {
      if (nextStretch_ > 0) all_.stretches.back().end = number;
      all_.stretches.push_back({number, static_cast<std::uint32_t>(program_.code.size())});
    }
    all_.stretches[nextStretch_++].counts.merge(counts);
  }

  void finish() override {
    markAllPatches();
    for (const std::uint32_t number : accessing_) {
      add(number, kept_[number]->global, false);
      add(number, kept_[number]->shared, true);
    }
    for (int number = 0; number < std::ssize(touched_); ++number) {
      if (touched_[number].isOpen()) all_.touched[number].merge(std::move(touched_[number]));
    }
    all_.sampled.merge(sampler_.seen);
    all_.mostStepsOfWarp = std::max(all_.mostStepsOfWarp, mostStepsOfWarp);
    addBranches();
  }

 private:
  OfInstruction& keptOf(const Instruction& instruction) {
    OfInstruction* const kept = kept_[program_.numberOf(instruction)].get();
    return kept ? *kept : startKeeping(instruction);
  }

  [[gnu::noinline]] OfInstruction& startKeeping(const Instruction& instruction) {
    accessing_.push_back(program_.numberOf(instruction));
    kept_[accessing_.back()] = std::make_unique<OfInstruction>(OfInstruction{.writes = instruction.op != Op::load});
    return *kept_[accessing_.back()];
  }

  // `kUnit` is the bytes of a pass or a sector, and `paidBy` gives those that one warp takes from its base.
  template <unsigned kUnit, class PaidBy>
  void count(const AccessEvent& event, std::int64_t times, std::int64_t paid, Costs::Traffic& traffic,
             PaidBy paidBy) const {
    const auto bytes = static_cast<unsigned>(event.pattern.bytesUsed());
    const std::int64_t least = (bytes - 1) / kUnit + 1;
    Costs::Cost& cost = traffic.cost;
    traffic.bytes += times * event.warps * bytes;
    cost.requests += times * event.warps;
    cost.paid += times * paid;
    cost.least += times * event.warps * least;
    if (cost.firstThread != INT64_MAX || paid == event.warps * least) return;
    int first = 0;
    while (paidBy(event.base + first * event.stride) == least) ++first;
    cost.firstThread = running.threadAt(event.warp + first, std::countr_zero(event.pattern.lanes()));
    cost.place = event.instruction.place;
  }

  void countPasses(const AccessEvent& event, std::int64_t times, Costs::Traffic& traffic) const {
    const auto passesFrom = [&](std::int64_t base) { return event.pattern.bankPasses(base); };
    std::int64_t passes = std::int64_t{event.warps} * passesFrom(event.base);
    for (int each = 1; event.stride % kBankBytes != 0 && each < event.warps; ++each)
      passes += passesFrom(event.base + each * event.stride) - passesFrom(event.base);
    count<kBanks * kBankBytes>(event, times, passes, traffic, passesFrom);
  }

  void countSectors(const AccessEvent& event, Costs::Traffic& traffic) const {
    traffic.allocation = std::max(traffic.allocation, event.allocation);
    count<kSectorBytes>(event, 1, event.sectors(), traffic,
                        [&](std::int64_t base) { return event.pattern.sectors(base); });
  }

  [[gnu::noinline]] void sample(const AccessEvent& event, Costs::Traffic& traffic) {
    event.forEachWarp([&](const AccessEvent& one) { sampler_.access(one, traffic.sampled); });
  }

  SectorMap& mapOf(int allocation) {
    SectorMap& map = touched_[allocation];
    if (!map.isOpen()) map.open(setup_.device.allocations[allocation].size);
    return map;
  }

  void markSectors(const AccessEvent& event, OfInstruction& kept) {
    const std::optional<Patch> patch = Patch::of(event);
    if (!patch) return markRuns(event, kept.writes);
    if (kept.unmarkedIn == event.allocation && kept.unmarked.join(*patch)) return;
    markPatch(kept);
    kept.unmarked = *patch;
    kept.unmarkedIn = event.allocation;
  }

  [[gnu::noinline]] void markRuns(const AccessEvent& event, bool writes) {
    SectorMap& map = mapOf(event.allocation);
    event.forEachRun([&](const AccessEvent::Run& run) { map.mark(run.offset, run.bytes, writes, part_); });
  }

  [[gnu::noinline]] void markPatch(OfInstruction& kept) {
    if (kept.unmarkedIn == kSharedMemory) return;
    SectorMap& map = mapOf(std::exchange(kept.unmarkedIn, kSharedMemory));
    const auto [start, width, rows, pitch] = kept.unmarked;
    for (std::int64_t row = 0; row < rows; ++row) map.mark(start + row * pitch, width, kept.writes, part_);
  }

  void markAllPatches() {
    for (const std::uint32_t number : accessing_) markPatch(*kept_[number]);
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
  std::vector<std::unique_ptr<OfInstruction>> kept_;
  std::vector<std::uint32_t> accessing_;  // the instructions that have one
  std::vector<SectorMap> touched_;        // by allocation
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
