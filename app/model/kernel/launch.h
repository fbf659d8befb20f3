#pragma once

#include "app/model/finding.h"
#include "app/model/guess/binding.h"
#include "app/model/hardware/occupancy.h"
#include "app/ptx/observers/bounds.h"
#include "app/ptx/observers/coverage.h"
#include "app/ptx/observers/requests.h"

namespace gridlens {

namespace ptx {
struct Checks;
struct Costs;
struct FollowOptions;
}  // namespace ptx

// What one check keeps while it watches a launch.
class Watcher {
 public:
  virtual ~Watcher() = default;
  // One for each core.
  virtual std::unique_ptr<ptx::Observer> observer() = 0;
};

// What the observers of one launch have kept.
struct Observations {
  Observations(const ptx::Setup& setup, const std::vector<Buffer>& buffers, const std::vector<Projection>& followed);
  ptx::Observers observers();
  // With these observers, and with all the other checks if they are asked for. Throws Cancelled.
  Task<ptx::Result> runOnCpu(std::shared_ptr<const ptx::Setup> setup, bool checksAll, ptx::FollowOptions following,
                             std::stop_token stop);

  ptx::MakeObservers first;  // the caller's own, which come before the others
  ptx::Bounds bounds;
  ptx::Requests requests;
  std::map<Projection, ptx::Coverage> coverage;
  std::vector<ptx::SharedArray> sharedArrays;
  std::shared_ptr<ptx::Costs> costs;
  std::shared_ptr<ptx::Checks> checks;  // null if they were left out
  std::map<FindingCode, std::shared_ptr<Watcher>> watchers;

  template <class Kind>
  const Kind* watcherOf(FindingCode code) const {
    return watchers.contains(code) ? static_cast<const Kind*>(watchers.at(code).get()) : nullptr;
  }
};

struct Comparison;
struct GpuModel;
struct LaunchCost;

// The elements of one buffer that the GPU and the CPU have left further apart than the tolerance.
struct GpuDifference {
  int buffer = 0;
  Count elements = 0;
  Count first = 0;
  double onCpu = 0;  // the first of its numbers that differs
  double onGpu = 0;
};

// A kernel of the user's own, its arguments, and what it did.
struct KernelLaunch {
  std::shared_ptr<const KernelProgram> program;
  const Signature* signature = nullptr;
  Binding binding;
  // All three are empty if the launch was refused.
  ptx::Result result;
  std::shared_ptr<const Observations> observed;
  double seconds = 0;
  Multiprocessor sm = defaultArchitecture();     // whose limits hold
  std::shared_ptr<const Comparison> comparison;  // with the reference, if there is one and the launch was not cut short
  std::map<std::string, Count> filledConstants;  // the bytes of each that the host has filled, by symbol
  std::vector<GpuDifference> gpuDifferences;
  std::shared_ptr<const GpuModel> gpu;     // that the cost is for
  std::shared_ptr<const LaunchCost> cost;  // null without one, or if the launch was refused or cut short

  const ptx::Entry& entry() const { return program->module.entries[program->numberOf(*signature)]; }
  // In the launch's parameters.
  std::size_t offsetOf(const Parameter& parameter) const {
    return entry().parameters[parameter.slot].offset + parameter.offset;
  }
  // With no registers, if there was no ptxas to count them.
  KernelNeeds needs() const { return {signature->registers.value_or(0), signature->sharedBytes + binding.sharedBytes}; }
  const SourceFile& source() const { return program->sources[signature->place.file]; }
  // In the user's own files, from the innermost call out to the kernel's file.
  std::vector<FileLine> placesOf(ptx::Site site) const;
  // "blur.cu:12", for the innermost.
  Phrase lineText(ptx::Site site) const;
};

// Why CUDA would refuse the launch, if it would.
std::optional<Refusal> refusalOf(const Scene& scene, const KernelLaunch& launch);
// `device` holds the buffers as the launch has left them.
Trace traceOf(const Scene& scene, KernelLaunch launch, const ptx::Device& device, Provenance provenance);

}  // namespace gridlens
