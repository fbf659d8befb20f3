#pragma once

#include <mutex>
#include <set>

#include "connection.h"

namespace gridlens::runtime {

// The objects that the program has handles to, so that a bad handle is an error and no crash.
template <class Object>
class Live {
 public:
  static Object* add(Object* object) {
    const std::lock_guard<std::mutex> lock(all().mutex_);
    return *all().objects_.insert(object).first;
  }
  static void remove(Object* object) {
    const std::lock_guard<std::mutex> lock(all().mutex_);
    all().objects_.erase(object);
  }
  // Null if it names none.
  static Object* find(void* handle) {
    const std::lock_guard<std::mutex> lock(all().mutex_);
    return all().objects_.count(static_cast<Object*>(handle)) > 0 ? static_cast<Object*>(handle) : nullptr;
  }

 private:
  // Never destroyed, since the program's destructors may still call.
  static Live& all() {
    static auto* const live = new Live;
    return *live;
  }

  std::mutex mutex_;
  std::set<Object*> objects_;
};

template <class Handle, class Object>
cudaError_t giveHandle(const char* function, Handle* out, Object* object) {
  return give(function, out, reinterpret_cast<Handle>(object));
}

}  // namespace gridlens::runtime
