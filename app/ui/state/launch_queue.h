#pragma once

#include "app/sources/engines.h"
#include "app/ui/toolkit/background_task.h"
#include "app/view/launch_result.h"

namespace gridlens {

// Launches the newest scene and then searches for its fix. Scenes that are overtaken while they wait never run. One
// thing runs at a time, so only the result on screen and the one being made are alive.
class LaunchQueue {
 public:
  LaunchQueue(Engines& engines, const Scheduler& scheduler) : engines_(engines), scheduler_(scheduler) {}

  void submit(const Scene& scene);
  void cancel();
  // Cancels, and forgets the result too.
  void clear();
  // For trying other scenes in the way that the queue would launch them.
  Launcher launcher(const std::stop_token& stop = {}) const;
  // Takes in what has ended and starts what waits. `now` is in seconds.
  void poll(double now);

  // Whether the result or the failure is the newest scene's.
  bool upToDate() const { return upToDate_; }
  // Not so after a launch that failed or was cancelled, which leaves the result before.
  bool isOfNewestScene() const { return upToDate_ && resultIsNewest_; }
  bool searchingFix() const { return fixSearch_.running(); }
  TaskProgress progress() const { return launch_.progress(); }

  // In place of the engines, while the scene is that of a launch that a program has made.
  std::function<Task<Trace>(const Scene&, const std::stop_token&)> replay;

  std::shared_ptr<const LaunchResult> result;  // of the last launch that ran
  std::optional<Fix> fix;
  Phrase failure;            // why the newest scene did not run
  std::exception_ptr error;  // behind `failure`, for a view that shows more than its message

 private:
  void collectLaunch();
  void collectFix();

  Engines& engines_;
  const Scheduler& scheduler_;
  std::optional<Scene> waiting_;
  Scene launched_;
  double launchedAt_ = 0;
  bool upToDate_ = false;
  bool resultIsNewest_ = false;
  BackgroundTask<std::shared_ptr<const LaunchResult>> launch_;
  BackgroundTask<std::optional<Fix>> fixSearch_;
};

}  // namespace gridlens
