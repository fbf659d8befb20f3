#pragma once

#include <atomic>

#include "app/model/trace.h"

namespace gridlens {

// How far the newest launch of a user's kernel has come, for a window to show while it waits.
struct KernelProgress {
  std::atomic<bool> compiling = false;
  std::atomic<double> done = 0;  // from 0 to 1
};
KernelProgress& kernelProgress();

// Compiles, if it must, and launches the scene's own kernel. Throws KernelError, BadInput, EngineFailure or Cancelled.
Trace launchKernel(const Scene& scene, const Provenance& engine, const std::stop_token& stop);

}  // namespace gridlens
