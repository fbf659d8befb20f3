#include "app/base/memory_pool.h"

#include <algorithm>

namespace gridlens {
namespace {

constexpr std::size_t kGranule = std::size_t{64} * 1024;
constexpr std::size_t kMostSpareBlocks = 12;

}  // namespace

std::shared_ptr<MemoryPool> MemoryPool::onHost() {
  return std::make_shared<MemoryPool>([](std::size_t bytes) { return ::operator new(bytes); },
                                      [](void* memory) { ::operator delete(memory); });
}

MemoryPool::Block MemoryPool::reuseOrAllocate(std::size_t bytes) {
  // The headroom lets a block serve the next steps of a slider.
  const std::size_t capacity = (bytes + bytes / 16) / kGranule * kGranule + kGranule;
  const std::scoped_lock lock(mutex_);
  spare_.reserve(kMostSpareBlocks);
  const auto fit = std::ranges::find_if(
      spare_, [&](const Block& block) { return block.capacity >= bytes && block.capacity <= capacity + bytes / 4; });
  if (fit == spare_.end()) {
    spare_.clear();
    return {{allocate_(capacity), release_}, capacity};
  }
  Block block = std::move(*fit);
  spare_.erase(fit);
  return block;
}

std::shared_ptr<void> MemoryPool::takeBytes(std::size_t bytes) {
  Block block = reuseOrAllocate(bytes);
  return {block.memory.release(), [pool = shared_from_this(), capacity = block.capacity](void* memory) {
            Block returned{{memory, pool->release_}, capacity};
            const std::scoped_lock lock(pool->mutex_);
            if (pool->spare_.size() < kMostSpareBlocks) pool->spare_.push_back(std::move(returned));
          }};
}

}  // namespace gridlens
