#pragma once

#include "app/course/sweep.h"
#include "app/ui/workspace.h"

namespace gridlens {

// Sweeps sizes away from the frame loop. A new request cancels the one before it.
class Sweeper {
 public:
  struct Outcome {
    std::shared_ptr<const Sweep> sweep;  // the last that was finished
    std::size_t serial = 0;              // of that sweep
    Phrase failure;
    bool busy = false;
  };

  // Does nothing if the answer would be that of the last request.
  void request(Workspace& work, Point largest);
  Outcome poll();
  Count sizesDone() const { return done_; }

 private:
  void run(Workspace& work, const Scene& scene, Point largest, const std::stop_token& stop);

  std::optional<std::pair<Scene, Point>> requested_;
  std::mutex mutex_;
  Outcome outcome_;
  std::atomic<Count> done_ = 0;
  std::jthread worker_;
};

}  // namespace gridlens
