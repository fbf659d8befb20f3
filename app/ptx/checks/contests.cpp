#include "app/ptx/checks/contests.h"

#include <numeric>

#include "app/base/scratch_memory.h"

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
    // Its top bit is kByMany && (kStored || (kUpdated && kLoaded)).
    contested |= word & (word << 2 | (word << 1 & word << 3));
  }
  static_assert(kStored << 2 == kByMany && kUpdated << 1 == kByMany && kLoaded << 3 == kByMany);
  return (contested & kByMany) != 0;
}

// Returns whether each lane is the first at its element.
bool takeElements(ByteSet& taken, const AccessEvent& event) {
  const int shift = std::countr_zero(event.pattern.bytes());
  bool areFirst = true;
  event.forEachRun([&](const AccessEvent::Run& run) {
    areFirst &= !run.sameAddress && taken.addNew(run.offset >> shift, run.threads);
  });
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
        shadow.taken.emplace(grains, all_.setup_.fillingOf(allocation));
      } else {
        shadow.grains = zeroedScratch<std::uint32_t>(grains, all_.setup_.fillingOf(allocation));
      }
    });
    return !usage.onlyFirstAccess || usage.onlyFirstAccess == &instruction;
  }

  bool watchesShared(const Instruction& instruction) override {
    return all_.usage_.shared.mayRace() && !all_.usage_.isQuiet[all_.setup_.program.numberOf(instruction)];
  }

  void access(const AccessEvent& event) override {
    Shadow& shadow = all_.shadowOf(event.allocation);
    // A repeat tells nothing new, except in shared memory, whose grains are cleared at each barrier.
    if ((event.isRepeat && event.allocation != kSharedMemory) || shadow.contested.load(std::memory_order_relaxed))
      return;
    const bool contested = shadow.taken ? !takeElements(*shadow.taken, event) : touch(event, shadow);
    if (contested) all_.isAnyContested_ = shadow.contested = true;
  }

  void accessTogether(const AccessEvent& event) override { access(event); }
  bool needsWarpsInTurn() const override { return all_.isAnyContested_.load(std::memory_order_relaxed); }

  // In the largest grids the ids come round again. The period is odd, so that no wrapped index falls in with it.
  void startBlock() override {
    const std::int64_t period = (kFirstThread / running.threads - 1) | 1;
    firstId_ = static_cast<std::uint32_t>(running.block % period) * running.threads;
  }

  void passBarrier(int /*number*/, bool wholeBlock) override {
    if (wholeBlock) endBlock();
  }

  void endBlock() override {
    if (firstDirty_ < endDirty_) std::fill(shared_.begin() + firstDirty_, shared_.begin() + endDirty_, 0);
    firstDirty_ = INT64_MAX;
    endDirty_ = 0;
  }

 private:
  static constexpr std::size_t kMostRuns = 4;

  void noteDirty(std::int64_t first, std::int64_t end) {
    firstDirty_ = std::min(firstDirty_, std::max<std::int64_t>(first, 0));
    endDirty_ = std::max(endDirty_, std::min<std::int64_t>(end, std::ssize(shared_)));
  }

  bool touch(const AccessEvent& event, const Shadow& shadow) {
    const bool isShared = event.allocation == kSharedMemory;
    std::uint32_t* const grains = isShared ? shared_.data() : shadow.grains.get();
    const int shift = all_.usage_.of(event.allocation).writeShift;
    const int accessShift = std::countr_zero(event.pattern.bytes());
    const std::uint32_t how = kLoaded << static_cast<int>(event.instruction.accessKind());
    const int grainsOfThread = 1 << std::max(accessShift - shift, 0);
    StripedLock::Holder holder(all_.lock_);
    bool contested = false;
    // Down a column of a tile, each lane is a run.
    if (isShared && accessShift == shift && event.pattern.runs().size() > kMostRuns) {
      const std::span<const std::int64_t> offsets = event.pattern.distinct();
      event.forEachWarp([&](const AccessEvent& one) {
        const std::uint32_t self = firstId_ + one.warp * kLanes + 1;
        forEachLane(one.performed, [&](int lane) {
          contested |= touchGrains(grains + (one.offset(lane) >> shift), 1, self + lane, 0, how);
        });
        noteDirty((one.base + offsets.front()) >> shift, ((one.base + offsets.back()) >> shift) + 1);
      });
      return contested;
    }
    event.forEachRun([&](const AccessEvent::Run& run) {
      StripedLock::forEachShare(run.offset, run.bytes, [&](std::int64_t offset, std::int64_t bytes) {
        const bool isFresh = isShared && (offset >> shift >= endDirty_ || (offset + bytes - 1) >> shift < firstDirty_);
        if (isShared) {
          noteDirty(offset >> shift, ((offset + bytes - 1) >> shift) + 1);
        } else {
          holder.moveTo(offset);
        }
        auto self = static_cast<std::uint32_t>(firstId_ + run.thread + 1 + ((offset - run.offset) >> accessShift));
        if (run.sameAddress) {
          contested |= touchGrains(grains + (offset >> shift), grainsOfThread, self, 0, how | kByMany);
        } else if (accessShift == shift && isFresh) {
          std::iota(grains + (offset >> shift), grains + ((offset + bytes) >> shift), self | how);
        } else if (accessShift == shift) {
          contested |= touchGrains(grains + (offset >> shift), static_cast<int>(bytes >> shift), self, 1, how);
        } else {
          for (std::int64_t at = offset; at < offset + bytes; at += 1 << accessShift)
            contested |= touchGrains(grains + (at >> shift), grainsOfThread, self++, 0, how);
        }
      });
    });
    return contested;
  }

  Contests& all_;
  std::vector<std::uint32_t> shared_;
  std::uint32_t firstId_ = 0;
  std::int64_t firstDirty_ = INT64_MAX;  // in shared_
  std::int64_t endDirty_ = 0;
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
