#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "app/base/zeroed.h"

namespace gridlens::ptx {

// Some of the bytes of an allocation, such as those that were written. It starts empty. Ranges must lie inside it.
// Safe to call from several threads.
class ByteSet {
 public:
  explicit ByteSet(std::int64_t size, Filling filling = Filling::dense);

  void add(std::int64_t offset, std::int64_t bytes);
  // Returns whether none of them was in the set.
  bool addNew(std::int64_t offset, std::int64_t bytes);
  void remove(std::int64_t offset, std::int64_t bytes);
  // What a copy does. The two ranges may overlap.
  void copy(std::int64_t offset, const ByteSet& from, std::int64_t fromOffset, std::int64_t bytes);

  std::int64_t count(std::int64_t offset, std::int64_t bytes) const;
  bool hasAll(std::int64_t offset, std::int64_t bytes) const { return firstMissing(offset, bytes) == offset + bytes; }
  bool isFull() const;
  // These two give the range's end if there is none.
  std::int64_t firstMissing(std::int64_t offset, std::int64_t bytes) const { return find(offset, bytes, ~Bits{0}); }
  std::int64_t firstPresent(std::int64_t offset, std::int64_t bytes) const { return find(offset, bytes, 0); }

 private:
  using Bits = std::uint64_t;

  std::atomic_ref<Bits> wordAt(std::int64_t offset) const { return std::atomic_ref(words_.get()[offset / 64]); }
  std::int64_t find(std::int64_t offset, std::int64_t bytes, Bits flip) const;

  std::shared_ptr<Bits> words_;
  std::int64_t size_;
  mutable std::atomic<std::int64_t> fullUpTo_ = 0;  // every launch asks
};

}  // namespace gridlens::ptx
