#include "app/sources/engines.h"

#include "app/base/error.h"

namespace gridlens {

const Engine& Engines::gpu() {
  const std::scoped_lock lock(mutex_);
  if (!gpu_ && whyNoGpu_.empty()) {
    try {
      gpu_ = makeGpu_();
    } catch (const EngineFailure& failure) {
      whyNoGpu_ = failure.message();
    }
  }
  if (!gpu_) throw EngineFailure(whyNoGpu_);
  return *gpu_;
}

Task<Trace> Engines::start(Scene scene, std::stop_token stop, Follow follow) {
  validate(scene);  // before CUDA starts, which takes a second
  if (scene.isLesson()) co_return co_await launchLesson(scene, stop);
  std::optional<Provenance> thenOn;
  if (scene.engine == EngineChoice::cuda) thenOn = gpu().provenance();
  co_return co_await kernels_.start(scene, cpu_->provenance(), thenOn, follow, stop);
}

Task<Trace> Engines::launchLesson(const Scene& scene, const std::stop_token& stop) {
  Phrase whyNotGpu;
  try {
    if (scene.engine != EngineChoice::cpu) co_return gpu().launch(scene, stop);
  } catch (const EngineFailure& failure) {
    if (scene.engine == EngineChoice::cuda) throw;
    whyNotGpu = failure.message();
  }
  Trace trace = co_await cpu_->start(scene, stop);
  trace.provenance.whyNotGpu = whyNotGpu;
  co_return trace;
}

Launcher Engines::launcher(const std::stop_token& stop) {
  return [this, stop](const Scene& scene) { return start(scene, stop); };
}

}  // namespace gridlens
