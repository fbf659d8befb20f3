#include "app/ptx/observers/bounds.h"

#include "app/base/zeroed.h"

namespace gridlens::ptx {

class Bounds::OnCore final : public Observer {
 public:
  explicit OnCore(Bounds& all) : all_(all), furthest_(all.furthest_) {}

  void access(const AccessEvent& event) override {
    warps_[event.warp].active |= event.pattern.lanes();
    if (event.outside == 0) return;
    warps_[event.warp].outside |= event.outside;
    const int first = std::countr_zero(event.outside);
    keepLowest(first_,
               std::optional(Outside{running.threadAt(event.warp, first), event.of(first), event.instruction.site()}));
    std::int64_t& furthest = furthest_[event.allocation];
    forEachLane(event.outside, [&](int lane) { furthest = std::max(furthest, event.offset(lane)); });
  }

  void accessTogether(const AccessEvent& event) override {
    for (Lanes& lanes : std::span(warps_).subspan(event.warp, event.warps)) lanes.active = kAllLanes;
  }

  void leaveShared(const AccessEvent& event, ArrayBounds array) override {
    keepLowest(firstInShared_, std::optional(Sighting(running, event, std::countr_zero(event.outside), array)));
  }

  void endBlock() override {
    const std::span<Lanes> warps = std::span(warps_).first(running.warps());
    LaneMask active = 0;
    LaneMask others = 0;
    for (std::uint32_t warp = 0; warp < warps.size(); ++warp) {
      active |= warps[warp].active;
      others |= (running.lanesOf(warp) & ~warps[warp].active) | warps[warp].outside;
    }
    if (active == 0) return;
    all_.blocks_.get()[running.block] = others == 0 ? BlockKind::inside : BlockKind::mixed;
    if (others != 0) std::ranges::copy(warps, all_.warps_.get() + running.block * running.warps());
    std::ranges::fill(warps, Lanes());
  }

  void finish() override {
    keepLowest(all_.first_, first_);
    keepLowest(all_.firstInShared_, firstInShared_);
    for (std::size_t i = 0; i < furthest_.size(); ++i) all_.furthest_[i] = std::max(all_.furthest_[i], furthest_[i]);
  }

 private:
  Bounds& all_;
  std::array<Lanes, kLanes> warps_{};
  std::optional<Outside> first_;
  std::optional<Sighting> firstInShared_;
  std::vector<std::int64_t> furthest_;
};

Bounds::Bounds(const Setup& setup)
    : shape_{0, setup.threadsPerBlock},
      blocks_(zeroedArray<BlockKind>(setup.blocks)),
      warps_(zeroedArray<Lanes>(setup.warps(), Filling::sparse)),
      furthest_(setup.device.allocations.size()) {}

Bounds::Lanes Bounds::ofWarp(std::int64_t warp) const {
  const BlockKind kind = kindOf(warp / shape_.warps());
  if (kind == BlockKind::mixed) return warps_.get()[warp];
  return {kind == BlockKind::idle ? 0 : shape_.lanesOf(static_cast<std::uint32_t>(warp % shape_.warps())), 0};
}

std::unique_ptr<Observer> Bounds::observer() { return std::make_unique<OnCore>(*this); }

}  // namespace gridlens::ptx
