#include "app/base/parallel.h"

#include <algorithm>
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

#include "app/base/process.h"
#include "app/base/text.h"

namespace gridlens {
namespace {

// Threads that stay alive between jobs: starting them would cost more than a whole 4K launch on a GPU.
class Helpers {
 public:
  // The pool would hang if the system refused one of the threads that it starts itself.
  explicit Helpers(int count) {
    try {
      for (int i = 0; i < count; ++i) threads_.emplace_back([this] { pool_.attach(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer helpers still do all of the work
    }
  }
  ~Helpers() { pool_.stop(); }

  // Runs `work` here and on every helper that wakes in time. It waits only for those.
  void share(const std::function<void()>& work) {
    if (taken_.exchange(true)) return work();
    struct Offer {
      std::shared_mutex mutex;
      const std::function<void()>* work;
    };
    const auto offer = std::make_shared<Offer>();
    offer->work = &work;
    for (std::size_t i = 0; i < threads_.size(); ++i) {
      asio::post(pool_, [offer] {
        const std::shared_lock helping(offer->mutex);
        if (offer->work) (*offer->work)();
      });
    }
    work();
    const std::scoped_lock withdrawing(offer->mutex);
    offer->work = nullptr;
    taken_ = false;
  }

 private:
  std::atomic<bool> taken_ = false;
  asio::thread_pool pool_{0};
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
  if (count <= grain || coreCount() == 1) {
    work();
  } else {
    static Helpers helpers(coreCount() - 1);
    helpers.share(work);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gridlens
