#pragma once

#include "app/model/guess/binding.h"
#include "app/model/hardware/occupancy.h"
#include "app/ptx/observers/bounds.h"
#include "app/ptx/observers/coverage.h"
#include "app/ptx/observers/requests.h"

namespace gridlens {

namespace ptx {
struct Checks;
}

// What the observers of one launch have kept.
struct Observations {
  Observations(const ptx::Setup& setup, const std::vector<Buffer>& buffers, const std::vector<Projection>& followed);
  ptx::Observers observers();
  // With these observers, and with all the other checks if they are asked for. Throws Cancelled.
  Task<ptx::Result> runOnCpu(std::shared_ptr<const ptx::Setup> setup, bool checksAll, std::stop_token stop);

  std::function<std::unique_ptr<ptx::Observer>()> first;  // makes the caller's own, which comes before the others
  ptx::Bounds bounds;
  ptx::Requests requests;
  std::map<Projection, ptx::Coverage> coverage;
  std::vector<ptx::SharedArray> sharedArrays;
  std::shared_ptr<ptx::Checks> checks;  // null if they were left out
};

struct Comparison;
struct Finding;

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
  bool isFromProgram = false;                    // so no flag of ours can change it
  std::vector<GpuDifference> gpuDifferences;

  const ptx::Entry& entry() const { return program->module.entries[program->numberOf(*signature)]; }
  // With no registers, if there was no ptxas to count them.
  KernelNeeds needs() const { return {signature->registers.value_or(0), signature->sharedBytes + binding.sharedBytes}; }
  const SourceFile& source() const { return program->sources[signature->place.file]; }
  // "blur.cu:12"
  std::string lineText(std::uint32_t line) const {
    return program->placeText({signature->place.file, static_cast<int>(line)});
  }
};

// Why CUDA would refuse the launch, if it would. Throws BadInput if it is too large for gridlens.
std::optional<Refusal> refusalOf(const Scene& scene, const KernelLaunch& launch);
// What the arguments and the values call for: needs_opt_in, unfilled_constant, wrong_value and gpu_differs.
std::vector<Finding> argumentFindings(const Trace& trace);
// `device` holds the buffers as the launch has left them.
Trace traceOf(const Scene& scene, KernelLaunch launch, const ptx::Device& device, Provenance provenance);

}  // namespace gridlens
