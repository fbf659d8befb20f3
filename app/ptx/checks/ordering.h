#pragma once

// Which accesses come before which, whatever order the threads run in. Time is a count of all synchronisations.

#include <unordered_map>

#include "app/ptx/events.h"

namespace gridlens::ptx {

using Time = std::uint32_t;

// What the blocks of a launch have handed on through a fence and an atomic. For one core.
struct Handovers {
  struct Handover {
    Time covers;  // the accesses before this
    Time at;
    Word place;
    bool withinBlock;
  };
  struct Place {
    Time last = 0;
    Time relays = 0;  // those who handed on here had taken over, elsewhere, up to this time
  };

  Time now = 1;
  std::unordered_map<Word, std::vector<Handover>> ofGroup;  // a thread, a warp or a block
  std::unordered_map<Word, Place> places;
};

// What each thread of one block knows to be over. Threads are numbered in their block unless they are called ids.
class Ordering {
 public:
  explicit Ordering(Handovers& handovers) : handovers_(handovers) {}

  void start(const BlockStart& block);

  void arrive(int barrier, std::uint32_t warp, LaneMask lanes, bool waits);
  void pass(int barrier, bool wholeBlock);
  void syncWarp(std::uint32_t warp, LaneMask lanes);
  void fence(std::uint32_t thread, bool withinBlock);

  // The two sides of an atomic access.
  Word placeOf(int allocation, std::int64_t offset) const;
  void handOn(std::uint32_t thread, Word place);
  // The atomics at a place follow each other even without a fence. `always` keeps that in mind too.
  void takeOver(std::uint32_t thread, Word place, bool always);

  Time now() const { return handovers_.now; }
  bool hasFenced(std::uint32_t thread) const { return threads_[thread].fenced != nullptr; }
  // Whether what the thread with this id did at that time comes before what `thread` does now.
  bool precedes(std::int64_t id, Time time, std::uint32_t thread) const;
  bool followsAtomic(std::uint32_t thread, Word place, Time time) const;

 private:
  // For groups of threads and for places, sorted. Null is empty.
  using Entries = std::vector<std::pair<Word, Time>>;
  using Clock = std::shared_ptr<const Entries>;
  struct Knowledge {
    Clock seen;
    Clock fenced;  // what an atomic would hand on
    std::pair<Clock, Word> lastHandedOn;
  };
  // Threads that are about to share what they know.
  struct Meeting {
    std::vector<Clock> seen;
    std::vector<Clock> fenced;
    Entries members;
    std::vector<std::pair<std::uint32_t, LaneMask>> waiting;
  };

  static Clock joined(std::span<const Clock> clocks, Entries more);
  static Time timeIn(const Clock& clock, Word key);
  void attend(Meeting& meeting, std::uint32_t warp, LaneMask lanes, bool waits);
  void close(Meeting& meeting, bool wholeBlock);

  Handovers& handovers_;
  BlockStart block_;
  Time lastWholeBarrier_ = 0;
  std::vector<Knowledge> threads_;
  std::array<Meeting, kBarriers> barriers_;
  Meeting inWarp_;
};

}  // namespace gridlens::ptx
