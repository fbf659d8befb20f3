#pragma once

#include <algorithm>
#include <list>
#include <mutex>

namespace gridlens {

// The last few results of some work. Safe to call from several threads.
template <class Key, class Value>
class Recent {
 public:
  explicit Recent(std::size_t count) : count_(count) {}

  // `key` may be anything that compares with a Key and makes one.
  template <class Asked, class Make>
  Value get(const Asked& key, Make make) {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find_if(results_, [&](const auto& each) { return each.first == key; });
    if (found != results_.end()) {
      results_.splice(results_.begin(), results_, found);
      return found->second;
    }
    if (results_.size() == count_) results_.pop_back();  // before another is made, since they can be large
    lock.unlock();
    Value value = make();
    lock.lock();
    results_.emplace_front(key, value);
    if (results_.size() > count_) results_.pop_back();
    return value;
  }

 private:
  std::size_t count_;
  std::mutex mutex_;
  std::list<std::pair<Key, Value>> results_;  // the newest first
};

}  // namespace gridlens
