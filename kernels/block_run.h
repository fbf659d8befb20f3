#pragma once

#include <cstdint>

namespace gridlens {

// What a block notes of itself: %smid, and %globaltimer when it starts and when its last thread is done.
struct BlockRun {
  std::int64_t sm;
  std::int64_t start;
  std::int64_t end;

  friend bool operator==(const BlockRun&, const BlockRun&) = default;
};

}  // namespace gridlens
