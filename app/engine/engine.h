#pragma once

#include "app/base/memory_pool.h"
#include "app/base/slices.h"
#include "app/model/trace.h"
#include "kernels/lesson_kernel.h"

namespace gridlens {

// A scene's choices and sizes, with no buffers yet.
KernelArguments argumentsOf(const Scene& scene);

// Launches the lesson kernel and records. Safe to call from several threads.
class Engine {
 public:
  Engine(Provenance provenance, std::shared_ptr<MemoryPool> hostMemory)
      : provenance_(std::move(provenance)), hostMemory_(std::move(hostMemory)) {}
  virtual ~Engine() = default;

  // Throws BadInput, EngineFailure or Cancelled.
  Task<Trace> start(Scene scene, std::stop_token stop = {}) const;
  Trace launch(const Scene& scene, const std::stop_token& stop = {}) const { return start(scene, stop).finish(); }
  const Provenance& provenance() const { return provenance_; }

 protected:
  // Completes a trace that has its input. `arguments` has no buffers yet.
  virtual Task<Done> record(Trace& trace, KernelArguments arguments, const std::stop_token& stop) const = 0;

  MemoryPool& hostMemory() const { return *hostMemory_; }
  std::shared_ptr<std::uint8_t> filledPlane(Count elements, std::uint8_t value) const;
  // Turns each thread's number of records into where they start, and notes both in the trace.
  static void adoptRecordCounts(Trace& trace, const std::shared_ptr<std::uint32_t>& counts);

 private:
  // Most edits change the kernel or the launch and leave the input as it is.
  struct LastInput {
    Input input;
    BufferShape shape;
    std::shared_ptr<const std::uint8_t> values;
  };

  Task<std::shared_ptr<const std::uint8_t>> inputFor(const Scene& scene) const;

  Provenance provenance_;
  std::shared_ptr<MemoryPool> hostMemory_;
  mutable std::mutex inputMutex_;
  mutable LastInput last_;
};

std::unique_ptr<Engine> makeCpuEngine();
// Throws EngineFailure that says why there is none.
std::unique_ptr<Engine> makeCudaEngine();

// One line for each CUDA device. Throws EngineFailure that says why there is none.
std::vector<std::string> describeCudaDevices();

}  // namespace gridlens
