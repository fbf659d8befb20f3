#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <thread>
#include <utility>

namespace gridlens::ptx {

// Guards the shadow of an allocation, with one lock for every so many bytes of it.
class StripedLock {
 public:
  struct alignas(64) Stripe {
    void lock() {
      while (taken.exchange(true, std::memory_order_acquire)) {
        for (int spins = 0; taken.load(std::memory_order_relaxed); ++spins) {
          if (spins > 1000) std::this_thread::yield();
        }
      }
    }
    void unlock() { taken.store(false, std::memory_order_release); }

    std::atomic<bool> taken = false;
  };

  // Holds one stripe at a time.
  class Holder {
   public:
    explicit Holder(StripedLock& lock) : lock_(lock) {}
    Holder(const Holder&) = delete;
    Holder& operator=(const Holder&) = delete;
    ~Holder() {
      if (held_) held_->unlock();
    }

    void moveTo(std::int64_t offset) {
      Stripe* wanted = &lock_.stripes[(offset >> kShift) % lock_.stripes.size()];
      if (held_ == wanted) return;
      if (held_) held_->unlock();
      (held_ = wanted)->lock();
    }

   private:
    StripedLock& lock_;
    Stripe* held_ = nullptr;
  };

  // Calls visit(offset, bytes) for each stripe's share of a range.
  template <class Visit>
  static void forEachShare(std::int64_t offset, std::int64_t bytes, Visit visit) {
    for (const std::int64_t end = offset + bytes; offset < end;) {
      const std::int64_t next = std::min(end, ((offset >> kShift) + 1) << kShift);
      visit(offset, next - offset);
      offset = next;
    }
  }

  std::array<Stripe, 64> stripes;

 private:
  static constexpr int kShift = 12;
};

}  // namespace gridlens::ptx
