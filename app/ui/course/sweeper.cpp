#include "app/ui/course/sweeper.h"

#include "app/base/error.h"

namespace gridlens {

void Sweeper::request(Workspace& work, Point largest) {
  // Neither the scene's own size nor its pixel values change any outcome.
  Scene scene = resized(work.scene(), {1, 1});
  scene.input = {};
  scene.threshold = Scene().threshold;
  if (requested_ == std::pair{scene, largest}) return;
  requested_ = {scene, largest};
  worker_ = {};  // stops it, which takes no longer than one small launch
  done_ = 0;
  outcome_.busy = true;
  worker_ =
      std::jthread([this, &work, scene, largest](const std::stop_token& stop) { run(work, scene, largest, stop); });
}

void Sweeper::run(Workspace& work, const Scene& scene, Point largest, const std::stop_token& stop) {
  std::shared_ptr<const Sweep> sweep;
  Phrase failure;
  try {
    sweep = std::make_shared<const Sweep>(sweepSizes(scene, largest, work.engines.launcher(stop), stop, &done_));
  } catch (const Cancelled&) {
    return;
  } catch (const std::exception& error) {
    failure = describe(error);
  }
  {
    const std::scoped_lock lock(mutex_);
    outcome_ = {sweep, outcome_.serial + 1, failure, false};
  }
  work.wake();
}

Sweeper::Outcome Sweeper::poll() {
  const std::scoped_lock lock(mutex_);
  return outcome_;
}

}  // namespace gridlens
