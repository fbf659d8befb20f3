#pragma once

// A thread's accesses in words.

#include "app/model/trace.h"

namespace gridlens {

struct PointerUse;

// A thread's accesses of one kind to one buffer at one line.
struct AccessGroup {
  ptx::Access first;
  ptx::Access last;
  bool outside = false;
  Count count = 1;
  std::span<const ptx::Access> later;  // the thread's accesses after the last of these
};

// What the kernel's code is seen to do through any pointer to this buffer.
bool isUsedSo(const Trace& trace, int buffer, bool PointerUse::* how);

// The groups refer to `accesses`.
std::vector<AccessGroup> groupAccesses(const Trace& trace, std::span<const ptx::Access> accesses);
// "reads in[3] = 7", or "writes out[0 … 63] ×64". It gives no value that the launch is known to have replaced.
Phrase textOf(const Trace& trace, const AccessGroup& group);
// " = 7": what the element holds after the launch, if it has a value.
std::string valueAt(const Buffer& buffer, Count element);
// "writes to out"
Phrase mapSubject(const Trace& trace);

}  // namespace gridlens
