#pragma once

// A thread's accesses in words.

#include "app/model/trace.h"

namespace gridlens {

// A thread's accesses of one kind to one buffer at one line.
struct AccessGroup {
  ptx::Access first;
  ptx::Access last;
  bool outside = false;
  Count count = 1;
};

std::vector<AccessGroup> groupAccesses(const Trace& trace, std::span<const ptx::Access> accesses);
// "reads in[3] = 7", or "writes out[0 … 63] ×64"
Phrase textOf(const Trace& trace, const AccessGroup& group);
// " = 7": what the element holds after the launch, if it has a value.
std::string valueAt(const Buffer& buffer, Count element);
// "writes to out"
Phrase mapSubject(const Trace& trace);

}  // namespace gridlens
