#pragma once

#include <mutex>

#include "app/checks/fix.h"
#include "app/engine/engine.h"
#include "app/sources/kernel_launcher.h"

namespace gridlens {

// Gives each scene the engine that it asks for. CUDA starts on first use.
class Engines {
 public:
  using Factory = std::function<std::unique_ptr<Engine>()>;

  explicit Engines(Factory makeGpu = makeCudaEngine) : makeGpu_(std::move(makeGpu)) {}

  // For the lesson kernel, `auto` falls back to the CPU when the GPU is missing or fails, and the trace says why. For
  // other kernels it is the CPU, which also checks a launch before `cuda` gets it. Throws KernelError, BadInput,
  // EngineFailure or Cancelled.
  Task<Trace> start(Scene scene, std::stop_token stop = {}, Follow follow = Follow::shown);
  Trace launch(const Scene& scene, const std::stop_token& stop = {}) { return start(scene, stop).finish(); }
  Launcher launcher(const std::stop_token& stop = {});

 private:
  const Engine& gpu();
  Task<Trace> launchLesson(const Scene& scene, const std::stop_token& stop);

  Factory makeGpu_;
  std::unique_ptr<Engine> cpu_ = makeCpuEngine();
  KernelLauncher kernels_;
  std::mutex mutex_;
  std::unique_ptr<Engine> gpu_;
  Phrase whyNoGpu_;
};

}  // namespace gridlens
