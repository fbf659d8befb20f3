#pragma once

#include "app/ptx/observers/sighting.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// Which threads touched global memory, and which reached outside an allocation.
class Bounds {
 public:
  struct Lanes {
    LaneMask active;
    LaneMask outside;
  };
  struct Outside {
    std::int64_t thread;
    Access access;
    Site site;
  };

  explicit Bounds(const Setup& setup);
  std::unique_ptr<Observer> observer();

  // Most blocks are alike in all their threads, and need nothing kept for each warp.
  enum class BlockKind : std::uint8_t { idle, inside, mixed };
  BlockKind kindOf(std::int64_t block) const { return blocks_.get()[block]; }
  // Warps are numbered block after block.
  Lanes ofWarp(std::int64_t warp) const;
  // The first such access of the lowest thread.
  const std::optional<Outside>& first() const { return first_; }
  const std::optional<Sighting>& firstInShared() const { return firstInShared_; }
  // The highest offset outside an allocation, or 0.
  std::int64_t furthest(int allocation) const { return furthest_[allocation]; }

 private:
  class OnCore;

  BlockStart shape_;
  std::shared_ptr<BlockKind> blocks_;
  std::shared_ptr<Lanes> warps_;  // of the mixed blocks
  std::optional<Outside> first_;
  std::optional<Sighting> firstInShared_;
  std::vector<std::int64_t> furthest_;
};

}  // namespace gridlens::ptx
