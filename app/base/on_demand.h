#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace gridlens {

// A value that is made when it is first asked for, by whichever thread. If making it throws, the next call tries again.
template <class Value>
class OnDemand {
 public:
  template <class Make>
  const Value& get(const Make& make) const {
    if (isMade_.load(std::memory_order_acquire)) return *value_;
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(make());
    isMade_.store(true, std::memory_order_release);
    return *value_;
  }
  void set(Value value) {
    get([&] { return std::move(value); });
  }

 private:
  mutable std::atomic<bool> isMade_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace gridlens
