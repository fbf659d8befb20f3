#pragma once

// The code does not always show which __shared__ array an address comes from: it may be passed to a function, or be
// loaded from memory. In such a kernel each array's addresses carry its number, above the bits of the offset.

#include "app/ptx/program.h"

namespace gridlens::ptx {

// What an address in shared memory may reach.
struct SharedTarget {
  ArrayBounds bounds;
  Word tag = 0;  // the address less this is an offset in the block's shared memory

  bool operator==(const SharedTarget&) const = default;
};

// Does nothing if boundArrayAccesses has found the array of each access.
void tagSharedArrays(Program& program);

// `known` is what the code shows. The address counts from the start of the window.
SharedTarget sharedTargetOf(const Program& program, Word address, ArrayBounds known = {});

}  // namespace gridlens::ptx
