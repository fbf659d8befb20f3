#pragma once

// On Linux, messages and orders travel in shared memory, after the staging bytes. Most come sooner than the system
// could put a thread to sleep and wake it again. The socket only wakes an end that has waited for longer.

#include <atomic>
#include <chrono>
#include <thread>

#include "wire.h"

namespace gridlens::runtime {

// It starts as zeros, and holds one letter at a time.
template <class Letter>
class Mailbox {
 public:
  template <class Wake>
  void post(const Letter& letter, Wake wake) {
    letter_ = letter;
    isFull_ = true;
    if (isAsleep_.exchange(false)) wake();
  }

  // `sleep` may return early. If it gives false, so does this.
  template <class Sleep>
  bool take(Letter& letter, Sleep sleep) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds kAwake(100);
    for (const Clock::time_point until = Clock::now() + kAwake; !isFull_ && Clock::now() < until;)
      std::this_thread::yield();
    while (!isFull_) {
      isAsleep_ = true;
      if (!isFull_ && !sleep()) return false;
    }
    letter = letter_;
    isFull_ = false;
    return true;
  }

 private:
  alignas(64) std::atomic<bool> isFull_;
  std::atomic<bool> isAsleep_;
  Letter letter_;
};

struct Mailboxes {
  Mailbox<Message> calls;
  Mailbox<Order> orders;
  Mailbox<std::uint8_t> results;  // 1 if the order has succeeded
};

}  // namespace gridlens::runtime
