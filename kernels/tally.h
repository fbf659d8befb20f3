#pragma once

#include <cstdint>

#include "kernels/record.h"

namespace gridlens {

// How many threads are of one kind, and the lowest id among them.
struct ThreadGroup {
  std::uint32_t count = 0;
  std::uint32_t first = UINT32_MAX;

  GRIDLENS_HD void merge(ThreadGroup other) {
    count += other.count;
    first = other.first < first ? other.first : first;
  }

  friend bool operator==(const ThreadGroup&, const ThreadGroup&) = default;
};

// A launch's records summed up where they lie, so that a verdict needs none of them on the host.
struct Tally {
  ThreadGroup idle;
  ThreadGroup valid;
  ThreadGroup stray;
  ThreadGroup outOfBounds;
  ThreadGroup misplaced;
  std::int32_t maxX = -1;
  std::int32_t maxY = -1;
  std::int32_t maxWrittenIndex = -1;

  // Takes the records of one thread.
  struct Thread {
    Tally& tally;
    ThreadState state = ThreadState::idle;
    bool wroteElsewhere = false;

    GRIDLENS_HD void operator()(const Record& record) {
      state = record.state() > state ? record.state() : state;
      wroteElsewhere |= record.misplaced();
      tally.reach(record.x, record.y, record.writes() ? record.index : -1);
    }
  };

  GRIDLENS_HD void addThread(std::uint32_t id, const Thread& thread) {
    const ThreadState state = thread.state;
    const ThreadGroup one{1, id};
    if (state == ThreadState::valid) {
      valid.merge(one);
      if (thread.wroteElsewhere) misplaced.merge(one);
    } else if (state == ThreadState::idle) {
      idle.merge(one);
    } else if (state == ThreadState::stray) {
      stray.merge(one);
    } else {
      outOfBounds.merge(one);
    }
  }

  GRIDLENS_HD void merge(const Tally& other) {
    idle.merge(other.idle);
    valid.merge(other.valid);
    stray.merge(other.stray);
    outOfBounds.merge(other.outOfBounds);
    misplaced.merge(other.misplaced);
    reach(other.maxX, other.maxY, other.maxWrittenIndex);
  }

  GRIDLENS_HD void reach(std::int32_t x, std::int32_t y, std::int32_t index) {
    maxX = x > maxX ? x : maxX;
    maxY = y > maxY ? y : maxY;
    maxWrittenIndex = index > maxWrittenIndex ? index : maxWrittenIndex;
  }

  friend bool operator==(const Tally&, const Tally&) = default;
};

}  // namespace gridlens
