#pragma once

#include "app/model/trace.h"

namespace gridlens {

// For a kernel of the user's own, the number of one of its buffers.
enum class Buffer : std::uint16_t { input, output };
enum class AccessKind : std::uint8_t { load, store, atomic };

struct Access {
  Buffer buffer;
  Count offset;  // in bytes
  int bytes;
  AccessKind kind;
  int line;        // of the kernel's listing, from 1
  bool performed;  // an access outside its buffer is recorded and dropped
};

// One thread in terms that hold for any kernel.
struct ThreadTrace {
  Count id = 0;
  Dim3 block;
  Dim3 thread;
  std::optional<Point> at;
  ThreadState state = ThreadState::idle;
  std::vector<Access> accesses;
};

// The threads [first, first + count).
std::vector<ThreadTrace> fetchThreads(const Trace& trace, Count first, Count count);

}  // namespace gridlens
