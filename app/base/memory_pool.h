#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace gridlens {

// Keeps the blocks of finished launches for the next one. Fresh pages, pinned memory and device memory each cost more
// to get than the launch that fills them.
class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
 public:
  using Allocate = void* (*)(std::size_t);  // throws when it cannot
  using Release = void (*)(void*);

  MemoryPool(Allocate allocate, Release release) : allocate_(allocate), release_(release) {}
  static std::shared_ptr<MemoryPool> onHost();

  // Uninitialised room for `count` values, rounded up to whole words. It may outlive the pool's owner.
  template <class T>
  std::shared_ptr<T> take(std::size_t count) {
    return std::static_pointer_cast<T>(takeBytes(count * sizeof(T)));
  }

 private:
  struct Block {
    std::unique_ptr<void, Release> memory;
    std::size_t capacity;
  };

  std::shared_ptr<void> takeBytes(std::size_t bytes);
  Block reuseOrAllocate(std::size_t bytes);

  Allocate allocate_;
  Release release_;
  std::mutex mutex_;
  std::vector<Block> spare_;
};

}  // namespace gridlens
