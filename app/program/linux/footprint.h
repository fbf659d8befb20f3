#pragma once

#include <mutex>

#include "app/program/heap.h"
#include "app/ptx/events.h"

namespace gridlens {

// What one launch does to a program's allocations, for the checks of the host code that follows it.
class Footprint {
 public:
  struct Range {
    Count begin = INT64_MAX;
    Count end = 0;

    bool empty() const { return begin >= end; }
    void merge(const Range& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
  };
  struct Use {
    bool isTouched = false;
    bool isChanged = false;
    bool hasAtomics = false;
    Range stores;
    Range plainStores;  // neither atomic nor volatile, so not meant to be seen before the launch ends
    Count storedBytes = 0;
  };

  // One region for each of the device's allocations. `beforeUse` is called once for each that the launch touches.
  Footprint(std::vector<LiveRegion*> regions, bool followsStores, std::function<void(int)> beforeUse);
  std::unique_ptr<ptx::Observer> observer();

  std::vector<Use> uses;

 private:
  class OnCore;

  void touch(int number);

  std::vector<LiveRegion*> regions_;
  bool followsStores_;
  std::function<void(int)> beforeUse_;
  std::vector<std::once_flag> touched_;
  std::vector<ptx::ByteSet*> growing_;  // null where there is nothing more to learn
};

}  // namespace gridlens
