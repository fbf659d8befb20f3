#pragma once

#include <mutex>

#include "app/ptx/byte_set.h"
#include "app/ptx/checks/usage.h"
#include "app/ptx/events.h"
#include "app/ptx/observers/striped_lock.h"

namespace gridlens::ptx {

// The quick first look for races. Memory is contested if two threads touch one place of it in a way that needs an
// order; in shared memory, between the same two __syncthreads(). Memory that is not has no race.
class Contests {
 public:
  Contests(const Setup& setup, const MemoryUsage& usage);
  std::unique_ptr<Observer> observer();

  // After the launch: the contested allocations, and kSharedMemory. This frees the shadows.
  std::set<int> take();

 private:
  class OnCore;
  struct Shadow {
    std::atomic<bool> contested = false;
    // Each core has its own for shared memory.
    std::once_flag made;
    std::shared_ptr<std::uint32_t> grains;
    std::optional<ByteSet> taken;  // in its place a bit for each element, if each thread touches only one
  };

  Shadow& shadowOf(int allocation) { return shadows_[allocation - kSharedMemory]; }

  const Setup& setup_;
  const MemoryUsage& usage_;
  std::vector<Shadow> shadows_;
  std::atomic<bool> isAnyContested_ = false;
  StripedLock lock_;
};

}  // namespace gridlens::ptx
