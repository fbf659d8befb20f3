#include "app/base/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "app/base/process.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

// Threads that stay alive between jobs: starting them would cost more than a whole 4K launch on a GPU.
class Helpers {
 public:
  explicit Helpers(int count) {
    try {
      for (int i = 0; i < count; ++i) threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer helpers still do all of the work
    }
  }

  // Runs `work` here and on every helper that wakes in time.
  void share(const std::function<void()>& work) {
    if (taken_.exchange(true)) return work();
    std::unique_lock lock(mutex_);
    work_ = &work;
    ++round_;
    lock.unlock();
    wake_.notify_all();
    work();
    lock.lock();
    work_ = nullptr;
    done_.wait(lock, [this] { return busy_ == 0; });
    taken_ = false;
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    for (std::uint64_t served = 0; wake_.wait(lock, stop, [&] { return work_ && round_ != served; });) {
      served = round_;
      const std::function<void()>& work = *work_;
      ++busy_;
      lock.unlock();
      work();
      lock.lock();
      if (--busy_ == 0) done_.notify_one();
    }
  }

  std::atomic<bool> taken_ = false;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::condition_variable done_;
  const std::function<void()>* work_ = nullptr;
  std::uint64_t round_ = 0;
  int busy_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace

int coreCount() {
  static const std::int64_t cores = parseInteger(environmentVariable("GRIDLENS_THREADS")).value_or(usableCores());
  return static_cast<int>(std::clamp<std::int64_t>(cores, 1, 256));
}

void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& body,
                 const std::stop_token& stop) {
  grain = std::max<std::int64_t>(grain, 1);
  std::atomic<std::int64_t> next = 0;
  std::mutex failureMutex;
  std::exception_ptr failure;
  const std::function<void()> work = [&] {
    try {
      for (std::int64_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
        throwIfStopped(stop);
        body(begin, std::min(count, begin + grain));
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(failureMutex);
      if (!failure) failure = std::current_exception();
    }
  };
  if (count <= grain) {
    work();
  } else {
    static Helpers helpers(coreCount() - 1);
    helpers.share(work);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gridlens
