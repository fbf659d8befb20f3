#include "app/device/checks/larger_grid.h"

#include <algorithm>
#include <cstring>

namespace gridlens {
namespace {

std::uint32_t& along(Dim3& size, int axis) { return axis == 0 ? size.x : axis == 1 ? size.y : size.z; }

class BlockProbe {
 public:
  enum Outcome : std::uint8_t { works, idles, fitsInPart, fails };

  BlockProbe(const PastLaunch& launch, const std::stop_token& stop) : launch_(launch), stop_(stop) {
    for (const Parameter& parameter : launch.input.kernel.signature->parameters) {
      mayStoreNothing_ |= parameter.use.storedIfData;
      needsLoads_ |= parameter.isPointer && parameter.use.loaded && parameter.use.byBlock;
    }
  }

  // Along the other axes, the middle of the grid may lie past the data, and its start in a border.
  Outcome at(int axis, std::uint32_t index) {
    const Dim3 grid = launch_.scene.gridByHand;
    Dim3 middle{grid.x / 2, grid.y / 2, grid.z / 2};
    along(middle, axis) = 0;
    const Outcome outcome = at(axis, index, middle);
    return outcome == idles && middle != Dim3{0, 0, 0} ? at(axis, index, {0, 0, 0}) : outcome;
  }

 private:
  // A block that lies past the data may still load a tile's other half, or add its 0 to a sum. One that works does
  // both.
  Outcome at(int axis, std::uint32_t index, Dim3 block) {
    Dim3 grid = launch_.scene.gridByHand;
    along(grid, axis) = (along(block, axis) = index) + 1;
    std::optional<Trial> trial = tryLaunch(launch_, grid, stop_, block, scratch_ ? &*scratch_ : nullptr);
    if (!trial) return fails;
    scratch_ = trial->memory;
    bool loads = false;
    bool stores = false;
    for (int i = 0; i < std::ssize(trial->memory.allocations); ++i) {
      const Footprint::Use& use = trial->footprint->useOf(i);
      loads |= !trial->footprint->bytesOf(i, Footprint::read).empty();
      stores |= use.storedBytes > 0 || use.hasAtomics;
    }
    if (trial->overruns()) return stores ? fitsInPart : fails;
    return (loads || !needsLoads_) && (stores || (loads && mayStoreNothing_)) ? works : idles;
  }

  const PastLaunch& launch_;
  const std::stop_token& stop_;
  std::optional<ptx::Device> scratch_;
  bool mayStoreNothing_ = false;
  bool needsLoads_ = false;
};

// The first idle block from `first` on. Nothing if one overruns, or none is found.
std::optional<std::uint32_t> firstIdleBlock(BlockProbe& probe, int axis, std::uint32_t first) {
  std::uint32_t working = first;
  std::uint32_t idle = first + 1;
  for (BlockProbe::Outcome outcome; (outcome = probe.at(axis, idle)) != BlockProbe::idles; idle += idle - first + 1) {
    if (outcome != BlockProbe::works) return std::nullopt;
    working = idle;
  }
  while (working + 1 < idle) {
    const std::uint32_t middle = working + (idle - working) / 2;
    (probe.at(axis, middle) == BlockProbe::idles ? idle : working) = middle;
  }
  // The guard bounds the index only if a block further out stays idle too.
  return probe.at(axis, idle + 1) == BlockProbe::idles ? std::optional(idle) : std::nullopt;
}

bool touchesMore(const Trial& larger, const Trial& same) {
  for (int i = 0; i < std::ssize(same.memory.allocations); ++i) {
    for (const Footprint::Touch touch : {Footprint::read, Footprint::write, Footprint::atomicUpdate}) {
      if (bytesIn(larger.footprint->bytesOf(i, touch)) > bytesIn(same.footprint->bytesOf(i, touch))) return true;
    }
  }
  return false;
}

}  // namespace

LargerGrid findLargerGrid(const PastLaunch& launch, const std::stop_token& stop) {
  const IndexReads& reads = launch.input.kernel.signature->reads;
  LargerGrid found{launch.scene.gridByHand};
  BlockProbe probe(launch, stop);
  for (int axis = 0; axis < 3; ++axis) {
    if ((reads.blockIdx >> axis & 1) == 0 && (!reads.mayBeMore || axis != 0)) continue;
    const BlockProbe::Outcome next = probe.at(axis, along(found.grid, axis));
    if (next == BlockProbe::idles) continue;
    const auto idle = next == BlockProbe::works ? firstIdleBlock(probe, axis, along(found.grid, axis)) : std::nullopt;
    if (idle) along(found.grid, axis) = *idle;
    found.isGuarded &= idle.has_value();
    found.nextBlockFitsInPart |= next == BlockProbe::fitsInPart;
  }
  return found;
}

ExtraWork extraWorkOf(const PastLaunch& launch, Dim3 larger, const Region& region, const std::stop_token& stop) {
  const std::optional<Trial> more = tryLaunch(launch, larger, stop);
  const std::optional<Trial> same =
      more && !more->overruns() ? tryLaunch(launch, launch.scene.gridByHand, stop) : std::nullopt;
  if (!same || !touchesMore(*more, *same)) return {};
  const int number = launch.numberOf(region);
  const auto differs = [&](const ByteRange& range) {
    return (region.written && !region.written->hasAll(range.begin, range.size())) ||
           std::memcmp(more->memory.allocations[number].data.get() + range.begin,
                       same->memory.allocations[number].data.get() + range.begin, range.size()) != 0;
  };
  ByteRanges extra =
      without(more->footprint->bytesOf(number, Footprint::write), same->footprint->bytesOf(number, Footprint::write));
  if (extra.empty() && more->footprint->useOf(number).hasAtomics) extra = {{0, region.size}};
  return {extra, std::ranges::any_of(extra, differs)};
}

}  // namespace gridlens
