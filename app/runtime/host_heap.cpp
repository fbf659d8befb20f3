// The sizes of the program's own allocations, so that a copy which is too long for one can be told. The linker's --wrap
// sends the program's calls here.

#include <malloc.h>

#include <atomic>
#include <utility>

#include "copy.h"

namespace gridlens::runtime {
namespace {

struct HostBlock {
  std::atomic<const void*> start;
  std::atomic<std::size_t> bytes;
};

// A later block takes the place of an earlier one, whose copies then go unchecked.
HostBlock& entryFor(const void* start) {
  constexpr int kBits = 14;
  static HostBlock blocks[1 << kBits];
  return blocks[wordOf(start) * 0x9E3779B97F4A7C15U >> (64 - kBits)];
}

void* remember(void* start, std::size_t bytes) {
  entryFor(start).bytes.store(bytes, std::memory_order_relaxed);
  entryFor(start).start.store(start, std::memory_order_release);
  return start;
}

void* forget(void* start) {
  std::atomic<const void*>& known = entryFor(start).start;
  if (known.load(std::memory_order_relaxed) == start) known.store(nullptr, std::memory_order_relaxed);
  return start;
}

// What object_sizes.cuh has said of the two sides of the copy that is about to be made.
struct NotedObject {
  const void* start;
  std::size_t bytes;
};
thread_local NotedObject notedObjects[2];

}  // namespace

std::size_t sizeIfTooShort(Word address, std::size_t needed) {
  const auto* start = reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
  for (NotedObject& object : notedObjects) {
    if (object.start == start && std::exchange(object.start, nullptr) && object.bytes < needed) return object.bytes;
  }
  const HostBlock& block = entryFor(start);
  if (!start || block.start.load(std::memory_order_acquire) != start || block.bytes >= needed) return 0;
  // A library, whose calls do not come here, may have freed it and got the same address again.
  constexpr std::size_t kMostSlack = 32;
  constexpr std::size_t kPage = 4096;
  const std::size_t bytes = block.bytes;
  const std::size_t usable = malloc_usable_size(const_cast<void*>(start));
  return usable - bytes < (bytes < kPage ? kMostSlack : 2 * kPage) ? bytes : 0;
}

extern "C" {

void* gridlensNoteObject(const void* start, std::size_t bytes) {
  notedObjects[1] = std::exchange(notedObjects[0], {start, bytes});
  return const_cast<void*>(start);
}

void* __real_malloc(std::size_t bytes);
void* __real_calloc(std::size_t count, std::size_t bytes);
void* __real_realloc(void* start, std::size_t bytes);
void __real_free(void* start);
void* __real__Znwm(std::size_t bytes);
void* __real__Znam(std::size_t bytes);
void __real__ZdlPv(void* start);
void __real__ZdaPv(void* start);
void __real__ZdlPvm(void* start, std::size_t bytes);
void __real__ZdaPvm(void* start, std::size_t bytes);

void* __wrap_malloc(std::size_t bytes) { return remember(__real_malloc(bytes), bytes); }
void* __wrap_calloc(std::size_t count, std::size_t bytes) {
  return remember(__real_calloc(count, bytes), count * bytes);
}
void* __wrap_realloc(void* start, std::size_t bytes) { return remember(__real_realloc(forget(start), bytes), bytes); }
void __wrap_free(void* start) { __real_free(forget(start)); }
// new, new[], and the forms of delete
void* __wrap__Znwm(std::size_t bytes) { return remember(__real__Znwm(bytes), bytes); }
void* __wrap__Znam(std::size_t bytes) { return remember(__real__Znam(bytes), bytes); }
void __wrap__ZdlPv(void* start) { __real__ZdlPv(forget(start)); }
void __wrap__ZdaPv(void* start) { __real__ZdaPv(forget(start)); }
void __wrap__ZdlPvm(void* start, std::size_t bytes) { __real__ZdlPvm(forget(start), bytes); }
void __wrap__ZdaPvm(void* start, std::size_t bytes) { __real__ZdaPvm(forget(start), bytes); }
}

}  // namespace gridlens::runtime
