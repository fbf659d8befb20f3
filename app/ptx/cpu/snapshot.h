#pragma once

#include <mutex>

#include "app/ptx/events.h"
#include "app/ptx/observers/striped_lock.h"

namespace gridlens::ptx {

// A device's memory as it is now. It copies only what someone is about to write, until it is asked for the whole.
class Snapshot {
 public:
  explicit Snapshot(const Device& of) : device_(of), copies_(of.allocations.size()) {}

  // For a launch that writes the original, from any core: the first before an allocation's first write.
  void expectWrites(int allocation, Filling filling);
  void beforeWrite(const AccessEvent& event);

  // The rest is for when no launch runs.
  const Device& device();
  // Gives the snapshot its own bytes of an allocation, which it may then write.
  void detach(int allocation);
  // The same for all that the launch which left `after` wrote, so that a load sees the stores before it.
  void detachAllWritten(const Device& after);

 private:
  struct Copy {
    std::shared_ptr<std::uint8_t> bytes;
    std::vector<std::atomic<bool>> hasPiece;
  };

  void copyPiece(int allocation, std::int64_t piece, bool isWrittenNext);
  void complete(int allocation);

  Device device_;
  std::vector<Copy> copies_;  // by allocation
  std::mutex mutex_;
  StripedLock pieceLock_;
};

}  // namespace gridlens::ptx
