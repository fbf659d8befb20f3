#pragma once

#include "app/model/code/program.h"
#include "app/ui/state/file_watcher.h"
#include "app/ui/state/history.h"
#include "app/ui/state/launch_queue.h"

namespace gridlens {

class ProgramState;

// The scene, and what its launches have come to. Times are in seconds.
class Document {
 public:
  Document(Scene first, std::function<void()> wakeFrameLoop)
      : scheduler{std::move(wakeFrameLoop)}, history(std::move(first)) {}

  const Scene& scene() const { return history.current(); }
  // Null until the first launch is back.
  const LaunchResult* result() const { return launches.result.get(); }

  // Hands a changed scene to the launch queue, and takes in what has finished.
  void update(double now);
  void relaunch();
  // Whether the result, or the failure, is still that of an older scene.
  bool launchIsPending() const { return submitted_ != scene() || !launches.upToDate(); }
  // Quick launches come and go without a flicker of "Launching".
  bool launchIsSlow() const;
  // Launches again if the kernel's file or a header was saved. False if the scene has no file to follow.
  bool followKernelFile(double now);
  bool fileHasMain() const { return fileHasMain_; }
  // Whether a program is open, and none of its launches is chosen.
  bool lacksLaunch() const;
  // Whether the page's editor has code that has not been run, and the scene is still that of other code.
  bool awaitsRun() const { return !program && sceneBeforeRun == scene(); }

  // First, since the tasks of the members below use them.
  Scheduler scheduler;
  Engines engines;

  LaunchQueue launches{engines, scheduler};
  History history;
  std::shared_ptr<const LaunchResult> compared;
  std::shared_ptr<ProgramState> program;  // null until the user asks for one to run
  std::optional<Scene> sceneBeforeRun;

 private:
  std::optional<Scene> submitted_;
  double now_ = 0;
  double submittedAt_ = 0;
  FileWatcher kernelFile_;
  bool fileHasMain_ = false;
};

}  // namespace gridlens
