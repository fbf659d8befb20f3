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

  void leaveShared(const AccessEvent& event) override {
    keepLowest(firstInShared_, std::optional(Sighting(running, event, std::countr_zero(event.outside))));
  }

  void endBlock() override {
    Lanes* to = all_.warps_.get() + running.block * running.warps();
    for (std::uint32_t warp = 0; warp < running.warps(); ++warp) to[warp] = std::exchange(warps_[warp], {});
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
    : warps_(zeroedArray<Lanes>(setup.warps())), furthest_(setup.device.allocations.size()) {}

std::unique_ptr<Observer> Bounds::observer() { return std::make_unique<OnCore>(*this); }

}  // namespace gridlens::ptx
