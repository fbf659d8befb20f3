#pragma once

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
};

struct Races {
  std::vector<Race> found;  // the most telling one of each allocation and each __shared__ array
  bool isLate = false;      // the time limit passed
};

// The exact check, for the memory that is contested. It runs the launch again, block after block on one core, so a
// kernel gets the same answer each time. `input` is the memory that the launch started with. Throws Cancelled.
Task<Races> findRaces(Setup input, const MemoryUsage& usage, std::set<int> contested, std::stop_token stop);

}  // namespace gridlens::ptx
