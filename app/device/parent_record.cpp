#include "app/device/parent_record.h"

#include <algorithm>

namespace gridlens {
namespace {

using ptx::kLanes;
using ptx::Word;

class ParentObserver final : public ptx::Observer {
 public:
  ParentObserver(ParentRecord& all, std::vector<Word> addresses) : all_(all), addresses_(std::move(addresses)) {}

  bool watches(const ptx::Instruction& instruction, int /*allocation*/) override {
    return !addresses_.empty() && Footprint::touchOf(instruction) != Footprint::flag;
  }

  void access(const ptx::AccessEvent& event) override {
    const Footprint::Touch touch = Footprint::touchOf(event.instruction);
    std::vector<ParentRecord::Access>& list = own_.accesses[touch];
    event.forEachRun([&](const ptx::AccessEvent::Run& run) {
      const ParentRecord::Access access{addresses_[event.allocation] + run.offset,
                                        running.block,
                                        time_,
                                        event.instruction.site(),
                                        static_cast<std::uint16_t>(run.bytes),
                                        static_cast<std::uint16_t>(run.thread),
                                        static_cast<std::uint16_t>(run.threads),
                                        run.sameAddress};
      if (!list.empty() && extend(list.back(), access)) return;
      own_.isCut |= list.size() == ParentRecord::kMostAccesses;
      if (list.size() < ParentRecord::kMostAccesses) list.push_back(access);
    });
  }

  void startBlock() override {
    time_ = afterBarrier_ = 0;
    afterSyncWarp_ = {};
  }
  void passBarrier(int /*number*/, bool wholeBlock) override {
    own_.hasOtherOrder |= !wholeBlock;
    afterBarrier_ = ++time_;
  }
  void syncWarp(std::uint32_t warp, ptx::LaneMask /*lanes*/) override { afterSyncWarp_[warp] = ++time_; }
  // Those around malloc and free do not poll, and are not the kernel's own.
  void fence(const ptx::Instruction& instruction, std::uint32_t /*warp*/, ptx::LaneMask /*lanes*/) override {
    own_.hasOtherOrder |= instruction.polls;
  }
  void launch(const ptx::Instruction& instruction, std::uint32_t thread, const ptx::ChildLaunch& child) override {
    own_.children.push_back(
        {child, instruction.site(), running.block, thread, ++time_, afterBarrier_, afterSyncWarp_[thread / kLanes]});
  }

  void finish() override {
    std::ranges::move(own_.children, std::back_inserter(all_.children));
    for (std::size_t touch = 0; touch < Footprint::kTouches; ++touch)
      std::ranges::copy(own_.accesses[touch], std::back_inserter(all_.accesses[touch]));
    all_.isCut |= own_.isCut;
    all_.hasOtherOrder |= own_.hasOtherOrder;
  }

 private:
  // One thread's loop over an array makes one access.
  static bool extend(ParentRecord::Access& last, const ParentRecord::Access& next) {
    const Word end = next.address + next.bytes - last.address;
    const bool follows = last.threads == 1 && next.threads == 1 && last.thread == next.thread &&
                         last.block == next.block && last.time == next.time && last.site == next.site &&
                         next.address >= last.address && next.address <= last.address + last.bytes &&
                         end <= ParentRecord::kLongestAccess;
    if (follows) last.bytes = std::max(last.bytes, static_cast<std::uint16_t>(end));
    return follows;
  }

  ParentRecord& all_;
  ParentRecord own_;
  std::vector<Word> addresses_;
  std::uint32_t time_ = 0;
  std::uint32_t afterBarrier_ = 0;
  std::array<std::uint32_t, kLanes> afterSyncWarp_{};
};

// The bytes of an access that are the launching thread's alone. Empty if there are none.
std::pair<Word, Word> shareOfLauncher(const ParentRecord::Access& access, const ParentRecord::Child& child) {
  const std::uint32_t position = child.thread - access.thread;
  if (access.block != child.ofBlock || access.sameAddress || position >= access.threads) return {};
  const Word bytes = access.bytes / access.threads;
  return {access.address + position * bytes, access.address + (position + 1) * bytes};
}

}  // namespace

std::unique_ptr<ptx::Observer> ParentRecord::observer(std::vector<Word> addresses) {
  return std::make_unique<ParentObserver>(*this, std::move(addresses));
}

void ParentRecord::sort() {
  std::ranges::sort(children, {}, [](const Child& each) {
    return std::tuple(each.stream == ptx::kTailStream, each.ofBlock, each.time);
  });
  for (std::vector<Access>& list : accesses)
    std::ranges::sort(list, {},
                      [](const Access& each) { return std::tuple(each.address, each.block, each.thread, each.time); });
}

std::optional<ParentRecord::Race> ParentRecord::firstRaceWith(const Child& child, Word begin, Word end,
                                                              Footprint::Touch touch) const {
  const auto firstUnordered = [&](const Access& access) {
    const Word first = std::max(begin, access.address);
    const auto [own, ownEnd] = shareOfLauncher(access, child);
    if (access.time >= child.time && own < end && ownEnd > first) return std::max(first, own);
    const bool isOfWarp = access.thread / kLanes == child.thread / kLanes;
    const std::uint32_t orderedBefore = std::max(child.afterBarrier, isOfWarp ? child.afterSyncWarp : 0);
    if (hasOtherOrder || (access.block == child.ofBlock && access.time < orderedBefore)) return end;
    return first >= own && first < ownEnd ? ownEnd : first;
  };
  for (const Footprint::Touch other : Footprint::kWritesFirst) {
    if (!Footprint::conflict(other, touch)) continue;
    const std::vector<Access>& list = accesses[other];
    for (auto next = std::ranges::lower_bound(list, begin - kLongestAccess, {}, &Access::address);
         next != list.end() && next->address < end; ++next) {
      if (const Word address = firstUnordered(*next); address < std::min(end, next->address + next->bytes))
        return Race{address, next->site, other};
    }
  }
  return std::nullopt;
}

}  // namespace gridlens
