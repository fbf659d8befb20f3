#pragma once

#include <chrono>
#include <condition_variable>
#include <thread>

#include "app/engine/engines.h"
#include "app/view/launch_result.h"

namespace gridlens {

// Launches scenes away from the frame loop. Scenes that are overtaken while they wait never run.
class Runner {
 public:
  struct Outcome {
    std::shared_ptr<const LaunchResult> result;  // the last launch that ran
    Phrase failure;                              // why the newest scene did not
    bool searchingFix = false;
    std::optional<Fix> fix;
    bool upToDate = false;     // the result or the failure is the newest scene's
    std::exception_ptr error;  // behind `failure`, for a view that shows more than its message
  };

  // `wake` is called from the worker when there is news.
  Runner(Engines& engines, std::function<void()> wake);
  ~Runner();

  void submit(const Scene& scene);
  void cancel();
  Outcome poll();

 private:
  using Clock = std::chrono::steady_clock;

  void work(const std::stop_token& quit);
  void run(const Scene& scene, const std::stop_token& stop);
  void publish(const std::function<void(Outcome&)>& change);

  Engines& engines_;
  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::optional<Scene> waiting_;
  std::stop_source running_;
  Clock::time_point started_;
  Outcome outcome_;
  std::jthread worker_;
};

}  // namespace gridlens
