// What app/compile/ir/host_checks.h makes the program call, in place of page faults, signals and a stack to walk.

#include "checks.h"

#include <algorithm>
#include <cstdlib>

#include "../connection.h"

extern "C" char __heap_end;

namespace gridlens::runtime {

PageRights gridlensPageRights[(Word{1} << 32) / kPageBytes];

namespace {

constexpr std::uint32_t kFrames = 256;
std::uint32_t sites[kFrames];  // of the calls under way, as a ring
std::uint32_t depth = 0;
std::uintptr_t heapEnd = 0;

bool isOnStack(const void* address) { return wordOf(address) - kStackBottom <= kStackTop - kStackBottom; }

void openPages(std::uintptr_t begin, std::uintptr_t end) {
  std::fill(gridlensPageRights + begin / kPageBytes, gridlensPageRights + end / kPageBytes, kMayWrite);
}

}  // namespace

void openOwnPages() { openPages(kStackBottom, std::max(heapEnd, reinterpret_cast<std::uintptr_t>(&__heap_end))); }

Stack currentStack() {
  Stack stack{};
  for (std::uint32_t i = 0; i < std::min<std::uint32_t>(depth, kMostFrames); ++i)
    stack.frames[i] = sites[(depth - i) % kFrames];
  return stack;
}

void crash(Crash::Cause cause, Word address) {
  exchange(messageOf("", Crash{cause, address}, currentStack()));
  _Exit(1);
}

extern "C" {

std::uint32_t* gridlensEnter(std::uint32_t site) {
  std::uint32_t* const frame = &sites[++depth % kFrames];
  *frame = site;
  if (!isOnStack(__builtin_frame_address(0))) __builtin_trap();
  return frame;
}

void gridlensLeave() { --depth; }

std::uint16_t gridlensTurns = 0;
void gridlensPause() { letOthersWork(); }

void gridlensDivides(std::uint32_t site) {
  if (site != 0) sites[depth % kFrames] = site;
  crash(Crash::division);
}

// As on Linux: the device either opens the page, after it has heard of the access, or the program ends.
void gridlensFault(std::uintptr_t address, std::uint32_t needed, std::uint32_t site) {
  if (site != 0) sites[depth % kFrames] = site;
  if (!isOnStack(__builtin_frame_address(0))) __builtin_trap();
  while (gridlensPageRights[address / kPageBytes] < needed) {
    if (exchange(messageOf("", Crash{Crash::badAddress, address}, currentStack())).error != kSuccess) _Exit(1);
  }
  exchange(messageOf("", DoNothing(), {}));  // closes it again
}

void gridlensUses(std::uintptr_t start, std::size_t bytes, std::size_t times, bool writes) {
  const Word end = std::min(start + Word{bytes} * times, Word{1} << 32);
  for (Word at = start; at < end; at = (at / kPageBytes + 1) * kPageBytes) {
    if (const PageRights needed = writes ? kMayWrite : kMayRead; gridlensPageRights[at / kPageBytes] < needed)
      gridlensFault(at, needed, 0);
  }
}

// free() looks just before its block.
void gridlensFrees(std::uintptr_t start) {
  if (start >= kSharedStart) crash(Crash::badAddress, start - 8);
}

// After a trap, the page sets the stack back and calls this.
__attribute__((export_name("trapped"))) void trapped(Crash::Cause cause) { crash(cause, kUnknownAddress); }

// The heap must not grow into the memory that is shared with the device.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* sbrk(std::intptr_t more) {
  constexpr std::uintptr_t kWasmPage = 1 << 16;
  if (heapEnd == 0) heapEnd = reinterpret_cast<std::uintptr_t>(&__heap_end);
  const std::uintptr_t start = heapEnd;
  const std::size_t pages = __builtin_wasm_memory_size(0);
  const Word end = start + Word{static_cast<std::uintptr_t>(more)};
  if (end > kSharedStart ||
      (end > Word{pages} * kWasmPage && __builtin_wasm_memory_grow(0, (end - 1) / kWasmPage + 1 - pages) == SIZE_MAX))
    fail(kLacksMemory, cudaErrorNotSupported);
  openPages(start, heapEnd = end);
  return reinterpret_cast<void*>(start);  // NOLINT(performance-no-int-to-ptr)
}

}  // extern "C"

}  // namespace gridlens::runtime
