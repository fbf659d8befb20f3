#include "app/ptx/observers/requests.h"

#include <algorithm>

namespace gridlens::ptx {
namespace {

class RequestCounter final : public Observer {
 public:
  explicit RequestCounter(Requests& all) : all_(all) {}

  void access(const AccessEvent& event) override {
    if (event.instruction.op == Op::load) return loads_.add(event);
    stores_.add(event);
    if (event.pattern.lanes() == running.lanesOf(event.warp)) {
      for (Writes& writes : std::span(warps_).subspan(event.warp, event.warps)) writes.byAll = true;
      return;
    }
    Writes& writes = warps_[event.warp];
    if (!std::exchange(writes.bySome, true)) writes.ofLane = {};
    forEachLane(event.pattern.lanes(), [&](int lane) { ++writes.ofLane[lane]; });
  }

  void accessTogether(const AccessEvent& event) override { access(event); }

  void endBlock() override {
    for (std::uint32_t warp = 0; warp < running.warps(); ++warp) {
      Writes& writes = warps_[warp];
      WarpKind kind = writes.byAll ? WarpKind::uniform : WarpKind::idle;
      if (writes.bySome) {
        const auto [fewest, most] =
            std::ranges::minmax(std::span(writes.ofLane).first(std::popcount(running.lanesOf(warp))));
        kind = warpKindOf(fewest, most);
      }
      all_.kinds[running.block * running.warps() + warp] = kind;
      writes.byAll = writes.bySome = false;
    }
  }

  void finish() override {
    all_.loads.merge(loads_);
    all_.stores.merge(stores_);
  }

 private:
  struct Writes {
    bool byAll = false;
    bool bySome = false;
    std::array<std::int64_t, kLanes> ofLane{};  // leaving out those that all lanes made together
  };

  Requests& all_;
  RequestCounts loads_;
  RequestCounts stores_;
  std::array<Writes, kLanes> warps_;
};

}  // namespace

std::unique_ptr<Observer> Requests::observer() { return std::make_unique<RequestCounter>(*this); }

}  // namespace gridlens::ptx
