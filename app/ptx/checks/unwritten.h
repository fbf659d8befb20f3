#pragma once

#include "app/ptx/observers/sighting.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// Reads of memory that nothing has written. It keeps Allocation::written up to date. One written byte excuses an
// access, since a struct is copied with its padding.
struct Unwritten {
  std::unique_ptr<Observer> observer(const Setup& setup);

  std::optional<Sighting> inShared;
  std::optional<Sighting> inGlobal;
};

}  // namespace gridlens::ptx
