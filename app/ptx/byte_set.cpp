#include "app/ptx/byte_set.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "app/ptx/type.h"

namespace gridlens::ptx {
namespace {

// Calls visit(at, mask) for each word's share of a range, until it returns false.
template <class Visit>
void forEachWordOf(std::int64_t offset, std::int64_t bytes, Visit visit) {
  for (const std::int64_t end = offset + bytes; offset < end; offset = (offset | 63) + 1) {
    if (!visit(offset, lowBits(std::min<std::int64_t>(end - offset, 64)) << offset % 64)) return;
  }
}

}  // namespace

ByteSet::ByteSet(std::int64_t size, Filling filling) : words_(zeroedArray<Bits>(size / 64 + 1, filling)), size_(size) {}

void ByteSet::add(std::int64_t offset, std::int64_t bytes) {
  forEachWordOf(offset, bytes, [&](std::int64_t at, Bits mask) {
    if (mask == ~Bits{0}) {
      wordAt(at).store(mask, std::memory_order_relaxed);
    } else if ((wordAt(at).load(std::memory_order_relaxed) & mask) != mask) {
      wordAt(at).fetch_or(mask, std::memory_order_relaxed);
    }
    return true;
  });
}

bool ByteSet::addNew(std::int64_t offset, std::int64_t bytes) {
  Bits known = 0;
  forEachWordOf(offset, bytes, [&](std::int64_t at, Bits mask) {
    known |= wordAt(at).fetch_or(mask, std::memory_order_relaxed) & mask;
    return true;
  });
  return known == 0;
}

bool ByteSet::isFull() const {
  const std::int64_t known = fullUpTo_;
  return (fullUpTo_ = firstMissing(known, size_ - known)) == size_;
}

void ByteSet::remove(std::int64_t offset, std::int64_t bytes) {
  fullUpTo_ = 0;
  forEachWordOf(offset, bytes, [&](std::int64_t at, Bits mask) {
    wordAt(at).fetch_and(~mask, std::memory_order_relaxed);
    return true;
  });
}

void ByteSet::copy(std::int64_t offset, const ByteSet& from, std::int64_t fromOffset, std::int64_t bytes) {
  std::vector<std::pair<std::int64_t, std::int64_t>> gaps;
  const std::int64_t end = fromOffset + bytes;
  for (std::int64_t at = from.firstMissing(fromOffset, bytes); at < end;) {
    const std::int64_t gapEnd = from.firstPresent(at, end - at);
    gaps.emplace_back(at - fromOffset, gapEnd - at);
    at = from.firstMissing(gapEnd, end - gapEnd);
  }
  add(offset, bytes);
  for (const auto& [start, size] : gaps) remove(offset + start, size);
}

std::int64_t ByteSet::count(std::int64_t offset, std::int64_t bytes) const {
  std::int64_t present = 0;
  forEachWordOf(offset, bytes, [&](std::int64_t at, Bits mask) {
    const Bits found = wordAt(at).load(std::memory_order_relaxed) & mask;
    present += found == ~Bits{0} ? 64 : std::popcount(found);
    return true;
  });
  return present;
}

std::int64_t ByteSet::find(std::int64_t offset, std::int64_t bytes, Bits flip) const {
  std::int64_t found = offset + bytes;
  forEachWordOf(offset, bytes, [&](std::int64_t at, Bits mask) {
    const Bits wanted = (wordAt(at).load(std::memory_order_relaxed) ^ flip) & mask;
    if (wanted != 0) found = at / 64 * 64 + std::countr_zero(wanted);
    return wanted == 0;
  });
  return found;
}

}  // namespace gridlens::ptx
