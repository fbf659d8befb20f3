#pragma once

#include <map>

#include "app/ptx/events.h"

namespace gridlens::ptx {

// What the warps pay at each line of the source: bank conflicts, sectors and divergent branches.
struct Costs {
  struct Cost {
    std::int64_t requests = 0;             // or branches
    std::int64_t paid = 0;                 // passes, sectors, or branches at which the lanes parted
    std::int64_t least = 0;                // the passes or sectors that the same bytes would need at best; or the
                                           // branches at which neighbours stayed together
    std::int64_t firstThread = INT64_MAX;  // of a warp that paid more than that
    std::uint32_t place = 0;               // of that warp's instruction, as in Site

    void merge(const Cost& other);
  };
  enum Kind : std::uint8_t { sharedLoad, sharedStore, globalLoad, globalStore, branch };
  using ByLine = std::map<std::uint32_t, Cost>;

  std::unique_ptr<Observer> observer(const Program& program);
  Cost total(Kind kind) const;

  std::array<ByLine, branch + 1> byKind;
};

}  // namespace gridlens::ptx
