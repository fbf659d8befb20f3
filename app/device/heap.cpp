#include "app/device/heap.h"

#include <algorithm>
#include <cstring>

#include "app/base/zeroed.h"
#include "app/runtime/wasm/layout.h"

namespace gridlens {
namespace {

// Linux puts nothing of a process here, so the host can map managed memory, and faults on device memory.
constexpr Word kHeapStart = Word{0x2000} << 32;
constexpr Word kHeapEnd = Word{0x5000} << 32;
// Allocations lie far apart, so that a stray address is nearest to its own, unless there are very many.
constexpr Word kFirstGap = Word{1} << 40;
constexpr std::size_t kFirstRegions = 16;
constexpr Word kWideGap = Word{1} << 34;
constexpr Word kNarrowGap = Word{1} << 24;
constexpr std::size_t kFewRegions = 512;
constexpr std::size_t kFreedRemembered = 1024;

}  // namespace

std::shared_ptr<ptx::ByteSet> copyOfSet(const std::shared_ptr<ptx::ByteSet>& set, Count size) {
  if (!set) return nullptr;
  auto copy = std::make_shared<ptx::ByteSet>(size);
  copy->copy(0, *set, 0, size);
  return copy;
}

Phrase Region::title() const { return name.empty() ? "the buffer from {0}"_t(place.text()) : Phrase(name); }

Region Region::copy() const {
  // An output that starts as zeros then costs no memory.
  static constexpr std::array<std::uint8_t, 4096> kZeros{};
  Region copied = *this;
  copied.data = zeroedArray<std::uint8_t>(size);
  for (Count at = 0; at < size; at += std::ssize(kZeros)) {
    const std::size_t piece = std::min<Count>(std::ssize(kZeros), size - at);
    if (std::memcmp(data.get() + at, kZeros.data(), piece) != 0)
      std::memcpy(copied.data.get() + at, data.get() + at, piece);
  }
  copied.written = copyOfSet(written, size);
  copied.computed = copyOfSet(computed, size);
  return copied;
}

Heap::Heap(Count pointerBytes)
    : isNarrow_(pointerBytes == 4), device_{kHeapStart, kHeapStart, kHeapEnd}, shared_(device_) {
  using namespace runtime;
  if (!isNarrow_) return;
  device_ = {kDeviceStart, kDeviceStart, kDeviceEnd};
  shared_ = {kSharedStart, kSharedStart + kManagedVariableBytes, kDeviceStart};
}

// With 4-byte pointers, the gaps between all that are live take a quarter of the room.
Word Heap::gapFor(const Range& range) {
  const Word crowd = 8 + regions_.size();
  if (isNarrow_) return ptx::roundUp(2 * (range.end - range.start) / crowd / crowd + 1, runtime::kPageBytes);
  return everAdded_++ < kFirstRegions ? kFirstGap : regions_.size() < kFewRegions ? kWideGap : kNarrowGap;
}

// Addresses go round, so that a freed one stays unused for as long as can be.
Word Heap::freeAddress(Range& range, Count bytes) {
  const Word gap = gapFor(range);
  for (int rounds = 0; rounds < 3;) {
    const Word address = ptx::roundUp(range.next, isNarrow_ ? runtime::kPageBytes : kNarrowGap) + gap;
    if (address < range.start + gap || address + bytes + gap > range.end) {
      range.next = range.start;
      ++rounds;
      continue;
    }
    const auto after = regions_.lower_bound(address + bytes + gap);
    const Word taken = after == regions_.begin() ? 0 : std::prev(after)->first + std::prev(after)->second.size;
    range.next = taken + gap <= address ? address + bytes : taken;
    if (taken + gap <= address) return address;
  }
  throw std::bad_alloc();
}

LiveRegion& Heap::add(const Region& region) {
  const Word address = region.address != 0
                           ? region.address
                           : freeAddress(isNarrow_ && region.isMappedByHost() ? shared_ : device_, region.size);
  LiveRegion& added = regions_[address] = {region};
  added.address = address;
  usedBytes_ += region.size;
  return added;
}

void Heap::remove(Word address, const FileLine& place) {
  Region region = regions_.extract(address).mapped();
  usedBytes_ -= region.size;
  region.data = nullptr;
  region.written = nullptr;
  if (isOurs(address)) freed_.push_front({region, place});
  if (freed_.size() > kFreedRemembered) freed_.pop_back();
}

LiveRegion* Heap::find(Word address) {
  const auto after = regions_.upper_bound(address);
  return after != regions_.begin() && std::prev(after)->second.holds(address) ? &std::prev(after)->second : nullptr;
}

LiveRegion* Heap::findNear(Word address) {
  const auto after = regions_.upper_bound(address + (isNarrow_ ? runtime::kPageBytes : kNarrowGap) / 2);
  if (after == regions_.begin() || !isOurs(address)) return nullptr;
  LiveRegion& region = std::prev(after)->second;
  return address < region.address + region.size + kWideGap / 2 ? &region : nullptr;
}

const Heap::Freed* Heap::findFreed(Word address) const {
  const auto found = std::ranges::find_if(freed_, [&](const Freed& each) { return each.region.holds(address); });
  return found == freed_.end() ? nullptr : &*found;
}

}  // namespace gridlens
