#pragma once

#include "app/ptx/events.h"

namespace gridlens::ptx {

// Barriers for a whole block that some of its threads do not come to.
struct BarrierDivergence {
  struct Parting {
    std::int64_t thread;  // waits at `site`
    Site site;
    std::int64_t otherThread;
    Site otherSite;
  };

  std::unique_ptr<Observer> observer();

  std::optional<Parting> elsewhere;  // the other thread waits at another __syncthreads()
  std::optional<Parting> gone;       // the other thread has left the kernel
};

}  // namespace gridlens::ptx
