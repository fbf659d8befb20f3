#include "app/device/footprint.h"

namespace gridlens {
namespace {

Footprint::Touch touchOf(const ptx::Instruction& instruction) {
  if (instruction.op == ptx::Op::atomic) return instruction.polls ? Footprint::flag : Footprint::atomicUpdate;
  if (instruction.mode.strength != ptx::Strength::plain) return Footprint::flag;
  return instruction.op == ptx::Op::load ? Footprint::read : Footprint::write;
}

}  // namespace

class Footprint::OnCore final : public ptx::Observer {
 public:
  explicit OnCore(Footprint& all) : all_(all), uses_(all.uses_.size()), hulls_(all.touched_.size()) {}

  bool watches(const ptx::Instruction& instruction, int allocation) override {
    Use& use = uses_[allocation];
    const Touch touch = touchOf(instruction);
    use.touches[touch] = true;
    use.isChanged |= instruction.op != ptx::Op::load;
    use.hasAtomics |= instruction.op == ptx::Op::atomic;
    if (!all_.isExact()) return all_.detail_ == Detail::outline && instruction.op == ptx::Op::store;
    if (touch != flag) {
      Touched& touched = all_.touched_[allocation][touch];
      std::call_once(touched.made, [&] { touched.bytes.emplace(all_.sizes_[allocation]); });
    }
    return true;
  }

  void access(const ptx::AccessEvent& event) override {
    const Touch touch = touchOf(event.instruction);
    ptx::ByteSet* const set =
        all_.isExact() && touch != flag ? &*all_.touched_[event.allocation][touch].bytes : nullptr;
    ByteRange range;
    Count total = 0;
    event.forEachRun([&](const ptx::AccessEvent::Run& run) {
      range.merge({run.offset, run.offset + run.bytes});
      total += run.bytes;
      if (set) set->add(run.offset, run.bytes);
    });
    Use& use = uses_[event.allocation];
    use.isOverrun |= event.outside != 0;
    if (set) hulls_[event.allocation][touch].merge(range);
    if (event.instruction.op != ptx::Op::store) return;
    use.stores.merge(range);
    use.storedBytes += total;
  }

  void accessTogether(const ptx::AccessEvent& event) override { access(event); }

  void finish() override {
    for (std::size_t i = 0; i < uses_.size(); ++i) {
      Use& use = all_.uses_[i];
      for (std::size_t touch = 0; touch <= flag; ++touch) use.touches[touch] |= uses_[i].touches[touch];
      use.isChanged |= uses_[i].isChanged;
      use.hasAtomics |= uses_[i].hasAtomics;
      use.isOverrun |= uses_[i].isOverrun;
      use.stores.merge(uses_[i].stores);
      use.storedBytes += uses_[i].storedBytes;
    }
    for (std::size_t i = 0; i < hulls_.size(); ++i) {
      for (std::size_t touch = 0; touch < kTouches; ++touch) all_.touched_[i][touch].hull.merge(hulls_[i][touch]);
    }
  }

 private:
  Footprint& all_;
  std::vector<Use> uses_;
  std::vector<std::array<ByteRange, kTouches>> hulls_;
};

Footprint::Footprint(const ptx::Device& memory, Detail detail)
    : detail_(detail), uses_(memory.allocations.size()), touched_(isExact() ? uses_.size() : 0) {
  for (const ptx::Allocation& allocation : memory.allocations) sizes_.push_back(allocation.size);
}

std::unique_ptr<ptx::Observer> Footprint::observer() { return std::make_unique<OnCore>(*this); }

ByteRanges Footprint::bytesOf(int allocation, Touch touch) const {
  const Use& use = uses_[allocation];
  if (!use.touches[touch]) return {};
  if (isExact()) return rangesIn(*touched_[allocation][touch].bytes, touched_[allocation][touch].hull);
  const ByteRange range = touch == write ? use.stores : ByteRange{0, sizes_[allocation]};
  return range.empty() ? ByteRanges() : ByteRanges{range};
}

}  // namespace gridlens
