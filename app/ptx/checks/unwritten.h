#pragma once

#include <mutex>

#include "app/ptx/observers/sighting.h"
#include "app/ptx/setup.h"

namespace gridlens::ptx {

// The quick first look for undefined values: which blocks read memory that nothing has written, or shuffle from a lane
// that takes no part. It keeps Allocation::written up to date.
class Unwritten {
 public:
  std::unique_ptr<Observer> observer(const Setup& setup);

  std::vector<std::int64_t> blocks;  // in order
  bool inShared = false;
  std::map<int, ByteSet> inGlobal;  // the bytes that were read so, by allocation

 private:
  class OnCore;

  std::mutex mutex_;
};

}  // namespace gridlens::ptx
