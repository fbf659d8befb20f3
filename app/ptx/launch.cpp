#include "app/ptx/launch.h"

#include <algorithm>

namespace gridlens::ptx {

std::shared_ptr<const BlockAccesses> AccessSource::ofBlock(std::int64_t block) const {
  constexpr std::size_t kBlocksKept = 4;
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find_if(recent_, [&](const auto& each) { return each.first == block; });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
  } else {
    if (recent_.size() == kBlocksKept) recent_.pop_back();
    recent_.emplace_front(block, std::make_shared<const BlockAccesses>(list(block)));
  }
  return recent_.front().second;
}

}  // namespace gridlens::ptx
