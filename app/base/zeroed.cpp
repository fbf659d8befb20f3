#include "app/base/zeroed.h"

#include <cstdlib>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace gridlens {

void* allocateZeroed(std::size_t bytes) {
  void* memory = std::calloc(bytes + 1, 1);
  if (!memory) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // Faulting in small pages takes longer than a launch takes to fill them.
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  void* inner = memory;
  if (std::align(kHugePage, kHugePage, inner, bytes)) madvise(inner, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return memory;
}

std::shared_ptr<void> zeroedBytes(std::uint64_t wanted, [[maybe_unused]] Filling filling) {
  if (wanted >= PTRDIFF_MAX) throw std::bad_alloc();  // or 32 bits would wrap around to a small block
  const auto bytes = static_cast<std::size_t>(wanted);
#ifdef __linux__
  // calloc clears all of a block that it has had before.
  constexpr std::size_t kMostBytesCleared = std::size_t{1} << 18;
  if (filling == Filling::sparse && bytes > kMostBytesCleared) {
    void* pages = mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return {pages, [bytes](void* taken) { munmap(taken, bytes + 1); }};
  }
#endif
  return {allocateZeroed(bytes), [](void* taken) { std::free(taken); }};
}

}  // namespace gridlens
