#pragma once

// What a kernel's code may do to each piece of memory. The checks for races leave alone what cannot race.

#include "app/ptx/setup.h"

namespace gridlens::ptx {

struct Usage {
  bool loads = false;
  bool stores = false;
  bool atomics = false;
  // The narrowest write and the narrowest access, as powers of two.
  int writeShift = 4;
  int accessShift = 4;
  // If a thread touches just one element of an allocation, as in `y[i] += x`: the instruction that does so first.
  const Instruction* onlyFirstAccess = nullptr;

  bool mayRace() const { return stores || (loads && atomics); }
};

struct MemoryUsage {
  explicit MemoryUsage(const Setup& setup);

  const Usage& of(int allocation) const { return allocation < 0 ? shared : allocations[allocation]; }

  Usage shared;
  std::vector<Usage> allocations;
  // By instruction: a load of shared memory that __syncthreads() parts from every write to its arrays.
  std::vector<bool> isQuiet;
};

}  // namespace gridlens::ptx
