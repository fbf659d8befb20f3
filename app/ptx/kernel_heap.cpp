#include "app/ptx/kernel_heap.h"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace gridlens::ptx {
namespace {

// The low bits of a mark count the bytes that may be used. An empty unit follows each block.
constexpr std::uint8_t kUsable = 31, kTaken = 32, kFirstOfBlock = 64, kFreed = 128;

std::mutex heapMutex;

// Observers read the marks meanwhile, and a kernel that overruns the heap may write anything here.
template <class Number>
std::atomic_ref<Number> heapCell(const std::uint8_t* at) {
  return std::atomic_ref(*reinterpret_cast<Number*>(const_cast<std::uint8_t*>(at)));
}

}  // namespace

// The search goes on from the last block, so that freed memory stays unused for as long as can be.
Word KernelHeap::allocate(std::uint8_t* memory, Word size) const {
  if (size >= bytes) return 0;
  const std::scoped_lock lock(heapMutex);
  const auto mark = [&](Word unit) { return heapCell<std::uint8_t>(memory + bytes + unit); };
  const auto next = heapCell<Word>(memory + ledgerOffset());
  const auto leastRefused = heapCell<Word>(memory + ledgerOffset() + sizeof(Word));  // since the last free
  const Word units = bytes / kUnit;
  const Word needed = std::max<Word>(roundUp(size, kUnit) / kUnit, 1) + 1;
  if (leastRefused != 0 && needed >= leastRefused) return 0;
  for (Word looked = 0, run = 0, unit = next % units; looked < units + needed; ++looked, unit = (unit + 1) % units) {
    run = unit == 0 || (mark(unit) & kTaken) != 0 ? 0 : run + 1;
    if (run < needed) continue;
    const Word first = unit + 1 - needed;
    for (Word i = 0; i < needed; ++i) {
      const Word usable = std::min(size - std::min(size, i * kUnit), kUnit);
      mark(first + i).store(static_cast<std::uint8_t>(kTaken | usable | (i == 0 ? kFirstOfBlock : 0)),
                            std::memory_order_relaxed);
    }
    next = unit + 1;
    return address + first * kUnit;
  }
  leastRefused = needed;
  return 0;
}

bool KernelHeap::release(std::uint8_t* memory, Word pointer) const {
  if (pointer == 0) return true;
  const Word offset = pointer - address;
  const std::scoped_lock lock(heapMutex);
  const auto mark = [&](Word unit) { return heapCell<std::uint8_t>(memory + bytes + unit); };
  if (offset >= bytes || offset % kUnit != 0 || (mark(offset / kUnit) & kFirstOfBlock) == 0) return false;
  Word unit = offset / kUnit;
  for (; unit + 1 < bytes / kUnit && mark(unit) != kTaken; ++unit) mark(unit).store(kFreed, std::memory_order_relaxed);
  mark(unit) = 0;
  heapCell<Word>(memory + ledgerOffset() + sizeof(Word)) = 0;
  return true;
}

KernelHeap::Use KernelHeap::useOf(const std::uint8_t* memory, Word offset, Word size) const {
  const std::uint8_t mark = offset < bytes ? heapCell<std::uint8_t>(memory + bytes + offset / kUnit).load() : 0;
  if (offset % kUnit + size <= static_cast<Word>(mark & kUsable)) return Use::inBlock;
  return mark == kFreed ? Use::freed : Use::outsideBlock;
}

}  // namespace gridlens::ptx
