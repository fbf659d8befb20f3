#include "app/base/zeroed.h"

#include <cstdlib>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace gridlens {

std::shared_ptr<void> zeroedBytes(std::uint64_t wanted) {
  if (wanted >= PTRDIFF_MAX) throw std::bad_alloc();  // or 32 bits would wrap around to a small block
  auto bytes = static_cast<std::size_t>(wanted);
  void* memory = std::calloc(bytes + 1, 1);
  if (!memory) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // Faulting in small pages takes longer than a launch takes to fill them.
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  void* inner = memory;
  if (std::align(kHugePage, kHugePage, inner, bytes)) madvise(inner, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return {memory, [](void* taken) { std::free(taken); }};
}

}  // namespace gridlens
