#pragma once

// What a kernel that launches others does, and when: a child sees only what comes before its launch.

#include "app/device/footprint.h"
#include "app/ptx/child_launch.h"

namespace gridlens {

struct ParentRecord {
  // A block's time goes on with each of its launches and barriers.
  struct Child : ptx::ChildLaunch {
    ptx::Site site;
    Count ofBlock = 0;
    std::uint32_t thread = 0;
    std::uint32_t time = 0;
    std::uint32_t afterBarrier = 0;   // what its block did before this time comes before the child
    std::uint32_t afterSyncWarp = 0;  // and what its warp did before this
  };
  struct Access {
    ptx::Word address;
    Count block;
    std::uint32_t time;
    ptx::Site site;
    std::uint16_t bytes;
    std::uint16_t thread;
    std::uint16_t threads;
    bool sameAddress;
  };
  struct Race {
    ptx::Word address;
    ptx::Site site;
    Footprint::Touch touch;
  };
  static constexpr std::size_t kMostAccesses = std::size_t{1} << 22;  // on each core
  static constexpr Count kLongestAccess = 4096;

  // `addresses` are those of the launch's allocations. With none, it notes only the children.
  std::unique_ptr<ptx::Observer> observer(std::vector<ptx::Word> addresses);

  // The rest is for after the launch. This puts the children in the order in which they can run.
  void sort();
  // An access that nothing orders before the child, to bytes that the child or its own children touch.
  std::optional<Race> firstRaceWith(const Child& child, ptx::Word begin, ptx::Word end, Footprint::Touch touch) const;

  std::vector<Child> children;
  std::array<std::vector<Access>, Footprint::kTouches> accesses;  // each by address
  bool isCut = false;
  bool hasOtherOrder = false;  // through fences or named barriers, which are not followed
};

}  // namespace gridlens
