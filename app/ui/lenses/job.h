#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "app/base/error.h"

namespace gridlens {

// Makes one value away from the frame loop. Destroying a job cancels it and waits.
template <class Value>
class Job {
 public:
  using Report = std::function<void(double shareDone)>;
  using Work = std::function<Value(const std::stop_token&, const Report&)>;

  Job(Work work, std::function<void()> wake)
      : thread_([this, work = std::move(work), wake = std::move(wake)](const std::stop_token& stop) {
          try {
            value_ = std::make_shared<const Value>(work(stop, [&](double share) {
              progress_ = share;
              wake();
            }));
          } catch (const std::exception& failure) {
            if (!stop.stop_requested()) failure_ = describe(failure);
          }
          done_ = true;
          wake();
        }) {}

  void cancel() { thread_.request_stop(); }
  double progress() const { return progress_; }
  bool done() const { return done_; }
  // Only once it is done. A cancelled job has neither.
  const std::shared_ptr<const Value>& value() const { return value_; }
  const Phrase& failure() const { return failure_; }

 private:
  std::shared_ptr<const Value> value_;
  Phrase failure_;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> done_ = false;
  std::jthread thread_;  // last, so that it stops before the rest goes
};

}  // namespace gridlens
