#pragma once

#include <atomic>
#include <list>
#include <mutex>

#include "app/base/lowest_pairs.h"
#include "app/ptx/events.h"
#include "app/ptx/observers/striped_lock.h"

namespace gridlens::ptx {

// Which threads write the elements of one allocation, or read them. An atomic does both, and is never a second writer.
class Coverage {
 public:
  // What to mark an element with; one that nothing touched gets 0.
  struct Marks {
    std::uint8_t once, again, partly;
  };
  struct Store {
    std::int64_t thread;
    Site site;
  };
  using Visit = std::function<void(std::int64_t element, std::int64_t thread)>;

  Coverage(int allocation, bool reads, std::int64_t bytes, std::int64_t elementBytes);
  std::unique_ptr<Observer> observer();

  // The rest is for after the launch.
  void mark(std::int64_t first, std::span<std::uint8_t> marks, Marks codes) const;
  // The threads at the elements [first, end), in no order and with repeats, and also those past the allocation's end.
  // From listedElements() on, only one thread of each element is known.
  void forEachThread(std::int64_t first, std::int64_t end, const Visit& visit) const;
  std::int64_t listedElements() const { return others().cutoff() / elementBytes_; }
  std::int64_t furthestElement() const { return furthest_ < 0 ? -1 : furthest_ / elementBytes_; }
  // The first store of the lowest thread that has one.
  const std::optional<Store>& firstStore() const { return firstStore_; }

 private:
  class OnCore;
  // A word for each grain, the largest piece of an element that no access has split. Most groups of grains go to
  // neighbouring threads, one each, and then one word tells of the whole group.
  struct Shadow {
    Shadow(int shift, std::int64_t bytes);
    // For a whole group, without a lock. False if another thread has been there.
    bool claim(std::int64_t group, std::uint32_t firstWord) const;
    // The words of these grains, to be changed under their stripe's lock.
    std::uint32_t* spread(std::int64_t grain, std::int64_t count) const;
    std::uint32_t wordOf(std::int64_t grain) const;

    int grainShift;
    std::shared_ptr<std::uint32_t> groups;
    std::shared_ptr<std::uint32_t> owners;
  };

  void splitGrains(int grainShift);
  const LowestPairs& others() const;

  const int allocation_;
  const bool reads_;
  const std::int64_t bytes_;
  const std::int64_t elementBytes_;
  std::list<Shadow> shadows_;  // the finest first; a core may still be looking at another
  std::atomic<const Shadow*> shadow_;
  StripedLock lock_;
  std::int64_t furthest_ = -1;
  std::optional<Store> firstStore_;
  // By byte offset: the threads that are not a grain's owner, and those past the end.
  mutable LowestPairs others_;
  mutable LowestPairs beyond_;
  mutable std::once_flag sorted_;
};

}  // namespace gridlens::ptx
