#pragma once

#include <mutex>

#include "app/engine/engine.h"
#include "app/model/fix.h"

namespace gridlens {

// Gives each scene the engine that it asks for. CUDA starts on first use.
class Engines {
 public:
  using Factory = std::function<std::unique_ptr<Engine>()>;

  explicit Engines(Factory makeGpu = makeCudaEngine) : makeGpu_(std::move(makeGpu)) {}

  // `auto` falls back to the CPU when the GPU is missing or fails, and the trace says why.
  Trace launch(const Scene& scene, const std::stop_token& stop = {});
  Launcher launcher(const std::stop_token& stop = {});

 private:
  const Engine& gpu();

  Factory makeGpu_;
  std::unique_ptr<Engine> cpu_ = makeCpuEngine();
  std::mutex mutex_;
  std::unique_ptr<Engine> gpu_;
  Phrase whyNoGpu_;
};

}  // namespace gridlens
