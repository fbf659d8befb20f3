#include "app/ptx/cpu/snapshot.h"

#include <cstring>

#include "app/base/scratch_memory.h"

namespace gridlens::ptx {
namespace {

constexpr std::int64_t kPieceBytes = 4096;

}  // namespace

void Snapshot::expectWrites(int allocation, Filling filling) {
  const std::scoped_lock lock(mutex_);
  Copy& copy = copies_[allocation];
  if (copy.bytes) return;
  const std::int64_t size = device_.allocations[allocation].size;
  copy = {std::static_pointer_cast<std::uint8_t>(scratchBytes(size, filling, false)),
          std::vector<std::atomic<bool>>((size + kPieceBytes - 1) / kPieceBytes)};
}

void Snapshot::beforeWrite(const AccessEvent& event) {
  const std::vector<std::atomic<bool>>& hasPiece = copies_[event.allocation].hasPiece;
  const auto keep = [&](std::int64_t offset, std::int64_t bytes) {
    for (std::int64_t piece = offset / kPieceBytes; piece * kPieceBytes < offset + bytes; ++piece) {
      if (!hasPiece[piece].load(std::memory_order_acquire)) copyPiece(event.allocation, piece, true);
    }
  };
  if (event.isRepeat) return;
  // malloc and free write all over the heap's ledger.
  if (event.instruction.callsHeap()) return keep(0, device_.allocations[event.allocation].size);
  event.forEachRun([&](const AccessEvent::Run& run) { keep(run.offset, run.bytes); });
}

void Snapshot::copyPiece(int allocation, std::int64_t piece, bool isWrittenNext) {
  const std::int64_t start = piece * kPieceBytes;
  StripedLock::Holder holder(pieceLock_);
  holder.moveTo(start);
  Copy& copy = copies_[allocation];
  if (copy.hasPiece[piece].load(std::memory_order_relaxed)) return;
  const Allocation& original = device_.allocations[allocation];
  const std::size_t bytes = std::min(kPieceBytes, original.size - start);
  // A fresh page that is read before it is written faults twice.
  if (isWrittenNext) std::atomic_ref(original.data.get()[start]).fetch_or(0, std::memory_order_relaxed);
  // An output that starts as zeros then costs no memory.
  static constexpr std::array<std::uint8_t, kPieceBytes> kZeros{};
  const auto isZeros = [&](const std::uint8_t* memory) {
    return std::memcmp(memory + start, kZeros.data(), bytes) == 0;
  };
  if (!isZeros(original.data.get()) || !isZeros(copy.bytes.get()))
    std::memcpy(copy.bytes.get() + start, original.data.get() + start, bytes);
  copy.hasPiece[piece].store(true, std::memory_order_release);
}

void Snapshot::complete(int allocation) {
  Copy& copy = copies_[allocation];
  if (copy.hasPiece.empty()) return;
  for (std::int64_t piece = 0; piece < std::ssize(copy.hasPiece); ++piece) copyPiece(allocation, piece, false);
  copy.hasPiece.clear();
  device_.allocations[allocation].data = copy.bytes;
}

const Device& Snapshot::device() {
  const std::scoped_lock lock(mutex_);
  for (int allocation = 0; allocation < std::ssize(copies_); ++allocation) complete(allocation);
  return device_;
}

void Snapshot::detach(int allocation) {
  expectWrites(allocation, Filling::dense);
  const std::scoped_lock lock(mutex_);
  complete(allocation);
}

void Snapshot::detachAllWritten(const Device& after) {
  for (int allocation = 0; allocation < std::ssize(copies_); ++allocation) {
    if (device_.allocations[allocation].data != after.allocations[allocation].data) detach(allocation);
  }
}

}  // namespace gridlens::ptx
