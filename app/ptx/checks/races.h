#pragma once

#include "app/ptx/byte_set.h"
#include "app/ptx/checks/usage.h"

namespace gridlens::ptx {

struct Race {
  // From the most harmless on.
  enum Kind : std::uint8_t { sameValue, volatileInWarp, unordered };
  struct Side {
    std::int64_t thread;
    Site site;
    AccessKind kind;
  };

  Kind kind;
  int allocation;  // or kSharedMemory
  std::int64_t offset;
  std::uint32_t elementBytes;
  Side earlier, later;  // as they ran here
  bool acrossBlocks;
  bool bothUpdate;  // each reads the element and writes it back
  // All that race in this allocation or array; null for a buffer that was not searched to the end.
  std::shared_ptr<const ByteSet> bytes;
};

struct Races {
  std::vector<Race> found;  // the most telling one of each allocation and each __shared__ array
  bool isLate = false;      // the time limit passed
};

// The exact check, for the memory that is contested. It runs the launch again, block after block on one core, so a
// kernel gets the same answer each time. `input` is the memory that the launch started with. Unless it `findsAll`,
// it leaves an allocation soon after its first fault. Throws Cancelled.
Task<Races> findRaces(Setup input, const MemoryUsage& usage, std::set<int> contested, bool findsAll,
                      std::stop_token stop);

}  // namespace gridlens::ptx
