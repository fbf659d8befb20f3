#pragma once

#include <mutex>

#include <algorithm>
#include "app/device/byte_ranges.h"
#include "app/ptx/events.h"

namespace gridlens {

// What one launch does to each allocation, for the checks of the host code around it.
class Footprint {
 public:
  // A flag is volatile, or an atomic whose result is used: the kernel means it to be seen while it runs.
  enum Touch : std::uint8_t { read, write, atomicUpdate, kTouches, flag = kTouches };
  static constexpr std::array kWritesFirst{write, atomicUpdate, read};
  // With `outline`, only the range of the stores is followed. That costs next to nothing.
  enum class Detail : std::uint8_t { none, outline, everyByte };

  struct Use {
    std::array<bool, flag + 1> touches{};
    bool isChanged = false;
    bool hasAtomics = false;
    bool isOverrun = false;
    ByteRange stores;
    Count storedBytes = 0;

    bool isTouched() const { return std::ranges::count(touches, true) > 0; }
  };

  static Touch touchOf(const ptx::Instruction& instruction);
  // Whether two uses of one byte need an order.
  static bool conflict(Touch first, Touch second) { return first != second || first == write; }

  Footprint(const ptx::Device& memory, Detail detail);
  std::unique_ptr<ptx::Observer> observer();

  // The rest is for after the launch.
  const Use& useOf(int allocation) const { return uses_[allocation]; }
  bool isExact() const { return detail_ == Detail::everyByte; }
  // Unless it is exact, these are bytes that it may have touched.
  ByteRanges bytesOf(int allocation, Touch touch) const;

 private:
  class OnCore;
  struct Touched {
    std::once_flag made;
    std::optional<ptx::ByteSet> bytes;
    ByteRange hull;
  };

  Detail detail_;
  std::vector<Count> sizes_;
  std::vector<Use> uses_;
  std::vector<std::array<Touched, kTouches>> touched_;
};

}  // namespace gridlens
