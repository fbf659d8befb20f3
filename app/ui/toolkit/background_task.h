#pragma once

#include <chrono>
#include <mutex>
#include <thread>

#include "app/base/parallel.h"
#include "app/base/task.h"

namespace gridlens {

// How long work is kept from stalling the frame loop.
struct Scheduler {
  std::function<void()> wake = [] {};  // asks for a frame; any thread may call it
  bool inSlices = coreCount() == 1;    // a little in each frame, and not on a thread
};

// Runs one Task at a time for the frame loop, which polls it. Destroying it stops the task and waits for it.
template <class Value>
class BackgroundTask {
 public:
  // Replaces the task before. `make` is called at once, with the token that stop() sets.
  void start(const Scheduler& scheduler, const std::function<Task<Value>(std::stop_token)>& make) {
    reset();
    run_ = std::make_unique<Run>(scheduler.wake, make);
    if (scheduler.inSlices) return scheduler.wake();
    run_->thread = std::jthread([run = run_.get()] { run->work(Clock::time_point::max()); });
  }
  void reset() { run_.reset(); }
  // Does not wait: running() stays true until a poll() finds that the task has ended.
  void stop() {
    if (run_) run_->stop.request_stop();
  }

  bool running() const { return run_ != nullptr; }
  TaskProgress progress() const {
    if (!run_) return {};
    const std::scoped_lock lock(run_->mutex);
    return run_->progress;
  }

  // Gives the value, once, or throws what the task threw. A task that was stopped gives nothing.
  std::optional<Value> poll() {
    if (!run_) return std::nullopt;
    if (!run_->thread.joinable()) run_->work(Clock::now() + kSlice);
    if (const std::scoped_lock lock(run_->mutex); !run_->ended) return std::nullopt;
    const std::unique_ptr<Run> run = std::move(run_);
    if (run->stop.stop_requested()) return std::nullopt;
    return run->task.take();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kSlice{25};

  struct Run {
    Run(std::function<void()> wakeFrameLoop, const std::function<Task<Value>(std::stop_token)>& make)
        : wake(std::move(wakeFrameLoop)), task(make(stop.get_token())) {}
    ~Run() { stop.request_stop(); }

    void work(Clock::time_point until) {
      for (bool more = true; more && Clock::now() < until;) {
        more = !stop.stop_requested() && task.advance();
        const std::scoped_lock lock(mutex);
        progress = task.progress();
        ended = !more;
        if (more && progress.waits && until != Clock::time_point::max()) return;
      }
      wake();
    }

    std::function<void()> wake;
    std::stop_source stop;
    Task<Value> task;
    std::mutex mutex;  // for the two below
    TaskProgress progress;
    bool ended = false;
    std::jthread thread;  // last, so that it ends before the rest goes
  };

  std::unique_ptr<Run> run_;
};

// A call that cannot pause, as a task of one slice.
template <class Value>
Task<Value> inOneSlice(std::function<Value()> call) {
  co_return call();
}

}  // namespace gridlens
