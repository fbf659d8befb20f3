#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <utility>

#include "kernels/record.h"

namespace gridlens {

// Sets the marks for one host thread. An atomic operation for each element would cost more than the rest of the kernel,
// so neighbours are gathered into words, and the words are applied in batches.
class HostMarks {
 public:
  struct Change {
    std::uint32_t word;
    std::uint64_t bits;
  };
  // Kept outside, so that the compiler can hold the rest in registers.
  using Batch = std::array<Change, 256>;

  // `marks` must start on a word and have room up to the end of one.
  HostMarks(std::uint8_t* marks, Batch& batch) : words_(reinterpret_cast<std::uint64_t*>(marks)), batch_(batch) {}

  GRIDLENS_HD void set(int element, std::uint8_t bits) {
    const auto word = static_cast<std::uint32_t>(element) / 8;
    const std::uint64_t placed = std::uint64_t{bits} << (static_cast<std::uint32_t>(element) % 8 * 8);
    if (word != open_.word || (open_.bits & placed) != 0) {
      batch_[count_++] = open_;
      open_ = {word, 0};
      if (count_ == batch_.size()) apply(words_, batch_, std::exchange(count_, 0));
    }
    open_.bits |= placed;
  }

  GRIDLENS_HD void setWritten(int element) { set(element, kWritten); }

  GRIDLENS_HD void finish() {
    batch_[count_] = open_;
    apply(words_, batch_, count_ + 1);
  }

 private:
  static_assert(std::endian::native == std::endian::little && kWrittenAgain == kWritten << 1);
  static constexpr std::uint64_t kEveryWritten = 0x0101010101010101 * kWritten;

  static void apply(std::uint64_t* words, const Batch& batch, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::atomic_ref word(words[batch[i].word]);
      const std::uint64_t before = word.fetch_or(batch[i].bits, std::memory_order_relaxed);
      const std::uint64_t again = before & batch[i].bits & kEveryWritten;
      if (again != 0) word.fetch_or(again << 1, std::memory_order_relaxed);
    }
  }

  std::uint64_t* words_;
  Batch& batch_;
  std::size_t count_ = 0;
  Change open_{};
};

}  // namespace gridlens
