#include "app/ptx/checks/contests.h"

#include "app/base/zeroed.h"

namespace gridlens::ptx {
namespace {

// A grain's word is 0, or its first thread's id plus 1 and these flags.
constexpr std::uint32_t kFirstThread = (1U << 28) - 1;
constexpr std::uint32_t kLoaded = 1U << 28;
constexpr std::uint32_t kStored = 1U << 29;
constexpr std::uint32_t kUpdated = 1U << 30;
constexpr std::uint32_t kByMany = 1U << 31;

// Grain i is touched by the thread self + i * step. Returns whether one is contested now.
bool touchGrains(std::uint32_t* grains, int count, std::uint32_t self, std::uint32_t step, std::uint32_t how) {
  std::uint32_t contested = 0;
  for (int i = 0; i < count; ++i, self += step) {
    const std::uint32_t old = grains[i];
    const std::uint32_t word = old | how | (old == 0 ? self : (old & kFirstThread) != self ? kByMany : 0);
    grains[i] = word;
    contested |= word & (word << 2 | (word << 1 & word << 3));
  }
  static_assert(kStored << 2 == kByMany && kUpdated << 1 == kByMany && kLoaded << 3 == kByMany);
  return (contested & kByMany) != 0;
}

// Returns whether each lane is the first at its element.
bool takeElements(ByteSet& taken, const AccessEvent& event) {
  const int shift = std::countr_zero(event.pattern.bytes());
  bool areFirst = true;
  if (event.performed != event.pattern.lanes()) {
    forEachLane(event.performed, [&](int lane) { areFirst &= taken.addNew(event.offset(lane) >> shift, 1); });
    return areFirst;
  }
  for (const AddressPattern::Run& run : event.pattern.runs())
    areFirst &= !run.sameAddress && taken.addNew(event.offset(run.lane) >> shift, run.count);
  return areFirst;
}

}  // namespace

class Contests::OnCore final : public Observer {
 public:
  explicit OnCore(Contests& all) : all_(all), shared_((all.setup_.sharedBytes >> all.usage_.shared.writeShift) + 1) {}

  bool watches(const Instruction& instruction, int allocation) override {
    const Usage& usage = all_.usage_.of(allocation);
    if (!usage.mayRace()) return false;
    Shadow& shadow = all_.shadowOf(allocation);
    std::call_once(shadow.made, [&] {
      const std::int64_t grains = (all_.setup_.device.allocations[allocation].size >> usage.writeShift) + 1;
      if (usage.onlyFirstAccess) {
        shadow.taken.emplace(grains);
      } else {
        shadow.grains = zeroedArray<std::uint32_t>(grains);
      }
    });
    return !usage.onlyFirstAccess || usage.onlyFirstAccess == &instruction;
  }

  bool watchesShared(const Instruction& instruction) override {
    return all_.usage_.shared.mayRace() && !all_.usage_.isQuiet[all_.setup_.program.numberOf(instruction)];
  }

  void access(const AccessEvent& event) override {
    Shadow& shadow = all_.shadowOf(event.allocation);
    if (shadow.contested.load(std::memory_order_relaxed)) return;
    if (shadow.taken) {
      if (!takeElements(*shadow.taken, event)) shadow.contested = true;
      return;
    }
    StripedLock::Holder holder(all_.lock_);
    const bool contested = event.allocation == kSharedMemory
                               ? touch(event, shared_.data(), [&](std::int64_t offset) { noteDirty(offset); })
                               : touch(event, shadow.grains.get(), [&](std::int64_t offset) { holder.moveTo(offset); });
    if (contested) shadow.contested = true;
  }

  // In the largest grids the ids come round again. The period is odd, so that no wrapped index falls in with it.
  void startBlock() override {
    const std::int64_t period = (kFirstThread / running.threads - 1) | 1;
    firstId_ = static_cast<std::uint32_t>(running.block % period) * running.threads;
  }

  void passBarrier(int /*number*/, bool wholeBlock) override {
    if (wholeBlock) endBlock();
  }

  void endBlock() override {
    constexpr std::int64_t kLongestRun = 16 * kLanes;
    const int shift = all_.usage_.shared.writeShift;
    if (firstDirty_ > lastDirty_) return;
    std::fill(shared_.begin() + (firstDirty_ >> shift),
              shared_.begin() + std::min<std::int64_t>((lastDirty_ + kLongestRun) >> shift, std::ssize(shared_)), 0);
    firstDirty_ = INT64_MAX;
    lastDirty_ = 0;
  }

 private:
  void noteDirty(std::int64_t offset) {
    firstDirty_ = std::min(firstDirty_, offset);
    lastDirty_ = std::max(lastDirty_, offset);
  }

  // `approach` comes before each piece, which lies in one stripe.
  template <class Approach>
  bool touch(const AccessEvent& event, std::uint32_t* grains, Approach approach) {
    const int shift = all_.usage_.of(event.allocation).writeShift;
    const std::int64_t bytes = event.pattern.bytes();
    const auto self = firstId_ + event.warp * kLanes + 1;
    const std::uint32_t how = kLoaded << static_cast<int>(event.instruction.accessKind());
    const int grainsOfLane = std::max(static_cast<int>(bytes >> shift), 1);
    bool contested = false;
    LaneMask left = event.performed;
    for (const AddressPattern::Run& run :
         left == event.pattern.lanes() ? event.pattern.runs() : event.pattern.runs().first(0)) {
      const std::int64_t offset = event.offset(run.lane);
      if (!run.sameAddress && (bytes != 1 << shift || StripedLock::spansStripes(offset, bytes * run.count))) continue;
      approach(offset);
      contested |= run.sameAddress
                       ? touchGrains(grains + (offset >> shift), grainsOfLane, self + run.lane, 0, how | kByMany)
                       : touchGrains(grains + (offset >> shift), run.count, self + run.lane, 1, how);
      left &= ~(lowBits(run.count) << run.lane);
    }
    forEachLane(left, [&](int lane) {
      approach(event.offset(lane));
      contested |= touchGrains(grains + (event.offset(lane) >> shift), grainsOfLane, self + lane, 0, how);
    });
    return contested;
  }

  Contests& all_;
  std::vector<std::uint32_t> shared_;
  std::uint32_t firstId_ = 0;
  std::int64_t firstDirty_ = INT64_MAX;
  std::int64_t lastDirty_ = 0;
};

Contests::Contests(const Setup& setup, const MemoryUsage& usage)
    : setup_(setup), usage_(usage), shadows_(setup.device.allocations.size() + 1) {}

std::unique_ptr<Observer> Contests::observer() { return std::make_unique<OnCore>(*this); }

std::set<int> Contests::take() {
  std::set<int> contested;
  for (int allocation = kSharedMemory; allocation < std::ssize(setup_.device.allocations); ++allocation) {
    if (shadowOf(allocation).contested) contested.insert(allocation);
  }
  shadows_.clear();
  return contested;
}

}  // namespace gridlens::ptx
