#pragma once

#include "app/model/trace.h"
#include "app/ptx/byte_set.h"

namespace gridlens {

// Bytes of the shown buffer that were written, and still cannot be trusted. Each is null if there are none.
struct Suspects {
  explicit Suspects(const Trace& trace);

  const ptx::ByteSet* raced = nullptr;  // one thread reads them while another writes
  const ptx::ByteSet* undefined = nullptr;
};

}  // namespace gridlens
