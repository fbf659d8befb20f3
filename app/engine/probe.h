#pragma once

// Asks a GPU what it does with a launch. Apart from the engines, so that a launch pays for none of it.

#include <functional>

#include "app/base/task.h"
#include "app/model/hardware/measurement.h"
#include "app/model/hardware/occupancy.h"

namespace gridlens {

struct Trace;

struct GpuFacts {
  Multiprocessor sm;
  Count multiprocessors = 0;
  KernelNeeds needs;  // of the scene's plain kernel, as compiled
};

// A GPU that holds one scene's buffers. Launches must have that scene's size and pitch. Calls throw EngineFailure.
class Probe {
 public:
  virtual ~Probe() = default;

  virtual GpuFacts facts() const = 0;
  // How many writes a launch would make, or nothing if one of them lies out of bounds.
  virtual std::optional<Count> writesInBounds(const Scene& launch) = 0;
  virtual std::vector<BlockRun> runBlocks(const Scene& launch) = 0;
  // Both give the microseconds of one run.
  virtual double timeKernel(const Scene& launch) = 0;
  virtual double timeCopy() = 0;
};

// Both throw EngineFailure that says why there is no GPU. The second allocates nothing.
std::unique_ptr<Probe> makeCudaProbe(const Scene& scene);
GpuFacts askGpu(const Scene& scene);
// What the CUDA runtime itself answers for the scene's plain kernel, as a check on the model.
Count blocksPerSmByRuntime(const Scene& scene, Count sharedBytes);

// What the occupancy lens starts from: the scene's --arch, else `gpu`, else the default; and the needs of the launch's
// own kernel, less the shared memory that the scene asks for.
GpuFacts factsOf(const Trace& trace, const std::optional<GpuFacts>& gpu);

using ProbeFactory = std::function<std::unique_ptr<Probe>(const Scene&)>;

// Both throw BadInput or EngineFailure; a scene that asks for the CPU engine gets the latter.
Schedule recordSchedule(const Scene& scene, const ProbeFactory& makeProbe = makeCudaProbe);
Task<Measurement> measure(Scene scene, ProbeFactory makeProbe = makeCudaProbe);

}  // namespace gridlens
