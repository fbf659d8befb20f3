#include "app/ptx/checks/barriers.h"

#include "app/ptx/observers/sighting.h"

namespace gridlens::ptx {
namespace {

class BarrierWatcher final : public Observer {
 public:
  explicit BarrierWatcher(BarrierDivergence& all) : all_(all) {}

  bool watches(const Instruction& /*instruction*/, int /*allocation*/) override { return false; }
  void access(const AccessEvent& /*event*/) override {}
  void startBlock() override { first_ = nullptr; }

  void reachBarrier(const Instruction& instruction, int /*number*/, std::uint32_t warp, LaneMask lanes) override {
    if (instruction.sources[1] != kNoSlot) return;  // it has a count of its own
    const std::int64_t thread = running.threadAt(warp, std::countr_zero(lanes));
    if (!first_) {
      first_ = &instruction;
      firstThread_ = thread;
      arrived_ = {};
    }
    arrived_[warp] |= lanes;
    if (first_ != &instruction && first_->isSyncThreads() && instruction.isSyncThreads() && !own_.elsewhere) {
      own_.elsewhere = {firstThread_, first_->site(), thread, instruction.site()};
    }
  }

  void passBarrier(int /*number*/, bool wholeBlock) override {
    if (!wholeBlock || !first_) return;
    for (std::uint32_t warp = 0; warp < running.warps() && !own_.gone; ++warp) {
      if (const LaneMask absent = running.lanesOf(warp) & ~arrived_[warp]; absent != 0) {
        own_.gone = {firstThread_, first_->site(), running.threadAt(warp, std::countr_zero(absent)), {}};
      }
    }
    first_ = nullptr;
  }

  void finish() override {
    keepLowest(all_.elsewhere, own_.elsewhere);
    keepLowest(all_.gone, own_.gone);
  }

 private:
  BarrierDivergence& all_;
  BarrierDivergence own_;
  const Instruction* first_ = nullptr;  // where the first thread waits
  std::int64_t firstThread_ = 0;
  std::array<LaneMask, kLanes> arrived_{};
};

}  // namespace

std::unique_ptr<Observer> BarrierDivergence::observer() { return std::make_unique<BarrierWatcher>(*this); }

}  // namespace gridlens::ptx
