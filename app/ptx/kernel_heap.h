#pragma once

// The memory behind malloc and new in a kernel. All of its state lies in one allocation, so snapshots and second looks
// need to know nothing of it: the blocks, then a mark for each 16 bytes of them, then a ledger. A call is an atomic on
// the ledger.

#include "app/ptx/type.h"

namespace gridlens::ptx {

struct KernelHeap {
  static constexpr Word kUnit = 16;
  static constexpr Word kLedgerBytes = 16;
  enum class Use : std::uint8_t { inBlock, outsideBlock, freed };

  Word address = 0;
  Word bytes = 0;  // for blocks: a multiple of kUnit * kUnit

  Word ledgerOffset() const { return bytes + bytes / kUnit; }
  Word allocationBytes() const { return ledgerOffset() + kLedgerBytes; }

  // `memory` is the allocation's. Any thread may call these.
  // Gives 0 if there is no room.
  Word allocate(std::uint8_t* memory, Word size) const;
  // False if no block starts there.
  bool release(std::uint8_t* memory, Word pointer) const;
  // An access is aligned, and has at most kUnit bytes.
  Use useOf(const std::uint8_t* memory, Word offset, Word size) const;

  bool operator==(const KernelHeap&) const = default;
};

}  // namespace gridlens::ptx
