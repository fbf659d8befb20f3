#include "app/base/scratch_memory.h"

#include <cstdlib>
#include <cstring>

#include "app/base/memory_pool.h"

namespace gridlens {

std::shared_ptr<void> scratchBytes(std::uint64_t bytes, Filling filling, bool isCleared) {
  constexpr std::uint64_t kLeastKept = 1 << 20;
  constexpr std::uint64_t kMostKept = 1 << 27;
  // The page's heap keeps what is freed anyway.
  if (sizeof(void*) < 8 || filling == Filling::sparse || bytes < kLeastKept || bytes > kMostKept)
    return zeroedBytes(bytes, filling);
  static const auto pool = std::make_shared<MemoryPool>(allocateZeroed, std::free);
  std::shared_ptr<void> memory = pool->take<std::byte>(bytes);
  if (isCleared) std::memset(memory.get(), 0, bytes);
  return memory;
}

}  // namespace gridlens
