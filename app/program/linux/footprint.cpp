#include "app/program/linux/footprint.h"

namespace gridlens {

class Footprint::OnCore final : public ptx::Observer {
 public:
  explicit OnCore(Footprint& all) : all_(all), uses_(all.uses.size()) {}

  bool watches(const ptx::Instruction& instruction, int allocation) override {
    all_.touch(allocation);
    if (instruction.op == ptx::Op::load) return false;
    uses_[allocation].isChanged = true;
    uses_[allocation].hasAtomics |= instruction.op == ptx::Op::atomic;
    return all_.followsStores_ && instruction.op == ptx::Op::store;
  }

  void access(const ptx::AccessEvent& event) override {
    const Count bytes = event.pattern.bytes();
    Use& use = uses_[event.allocation];
    ptx::ByteSet* const produced = all_.growing_[event.allocation];
    Range range;
    const auto add = [&](Count offset, Count length) {
      range.merge({offset, offset + length});
      use.storedBytes += length;
      if (produced) produced->add(offset, length);
    };
    if (event.performed == event.pattern.lanes()) {
      for (const auto& run : event.pattern.runs())
        add(event.offset(run.lane), run.sameAddress ? bytes : run.count * bytes);
    } else {
      ptx::forEachLane(event.performed, [&](int lane) { add(event.offset(lane), bytes); });
    }
    use.stores.merge(range);
    if (event.instruction.mode.strength == ptx::Strength::plain) use.plainStores.merge(range);
  }

  void finish() override {
    for (std::size_t i = 0; i < uses_.size(); ++i) {
      Use& use = all_.uses[i];
      use.isChanged |= uses_[i].isChanged;
      use.hasAtomics |= uses_[i].hasAtomics;
      use.stores.merge(uses_[i].stores);
      use.plainStores.merge(uses_[i].plainStores);
      use.storedBytes += uses_[i].storedBytes;
    }
  }

 private:
  Footprint& all_;
  std::vector<Use> uses_;
};

Footprint::Footprint(std::vector<LiveRegion*> regions, bool followsStores, std::function<void(int)> beforeUse)
    : uses(regions.size()),
      regions_(std::move(regions)),
      followsStores_(followsStores),
      beforeUse_(std::move(beforeUse)),
      touched_(regions_.size()),
      growing_(regions_.size()) {}

void Footprint::touch(int number) {
  std::call_once(touched_[number], [&] {
    const LiveRegion& region = *regions_[number];
    uses[number].isTouched = true;
    if (region.produced && !region.produced->isFull()) growing_[number] = region.produced.get();
    beforeUse_(number);
  });
}

std::unique_ptr<ptx::Observer> Footprint::observer() { return std::make_unique<OnCore>(*this); }

}  // namespace gridlens
