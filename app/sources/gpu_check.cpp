#include "app/sources/gpu_check.h"

#include <algorithm>
#include <cstring>

#include "app/base/parallel.h"
#include "app/checks/findings.h"
#include "app/model/cost/launch_cost.h"
#include "app/model/kernel/launch.h"
#include "app/model/kernel/value_judge.h"

namespace gridlens {
namespace {

// The other faults may crash or hang a kernel that nothing guards, so --allow does not send them to the GPU.
bool spoilsOnlyValues(FindingCode code) {
  return code == FindingCode::missed || code == FindingCode::duplicate || code == FindingCode::race ||
         code == FindingCode::uninitialized || code == FindingCode::wrongValue;
}

GpuDifference differenceOf(const Buffer& onCpu, const std::uint8_t* gpuValues, std::optional<double> tolerance) {
  GpuDifference difference;
  if (std::memcmp(onCpu.values.get(), gpuValues, onCpu.bytes()) == 0) return difference;
  const std::vector<ValueJudge> judges = judgesOf(onCpu, tolerance);
  for (Count element = 0; element < onCpu.count(); ++element) {
    const std::uint8_t* cpu = onCpu.values.get() + element * onCpu.type.bytes;
    const std::uint8_t* gpu = gpuValues + element * onCpu.type.bytes;
    const auto judge = std::ranges::find_if(judges, [&](const ValueJudge& each) { return !each.accepts(cpu, gpu); });
    if (judge == judges.end()) continue;
    if (difference.elements == 0)
      difference = {.first = element, .onCpu = judge->shown(cpu), .onGpu = judge->shown(gpu)};
    ++difference.elements;
  }
  return difference;
}

}  // namespace

Phrase whyKeptFromGpu(const Trace& checked, const std::stop_token& stop) {
  Trace strict = checked;
  std::erase_if(strict.scene.checks.allowed, [](FindingCode code) { return !spoilsOnlyValues(code); });
  const std::vector<Finding> findings = findingsOf(strict, countCoverage(strict, {strict.output}, stop));
  if (findings.empty() || !findings.front().isFault()) return {};
  return "The GPU was not used, because the launch has the fault {0}."_t(nameOf(findings.front().code));
}

Trace withGpuValues(Trace checked, const std::shared_ptr<const ptx::GpuResult>& result, Provenance gpu,
                    const std::stop_token& stop) {
  KernelLaunch launch = *checked.kernel;
  for (int number = 0; number < std::ssize(checked.buffers); ++number) {
    throwIfStopped(stop);
    Buffer& buffer = checked.buffers[number];
    if (!buffer.values) continue;
    const std::uint8_t* values = result->memory.allocations.at(number).data.get();
    GpuDifference difference = differenceOf(buffer, values, checked.scene.checks.tolerance);
    difference.buffer = number;
    if (difference.elements > 0) launch.gpuDifferences.push_back(difference);
    buffer.values = {result, values};
  }
  if (launch.cost) {
    LaunchCost cost = *launch.cost;
    cost.measuredMs = result->milliseconds;
    launch.cost = std::make_shared<const LaunchCost>(std::move(cost));
  }
  checked.kernel = std::make_shared<const KernelLaunch>(std::move(launch));
  checked.provenance = std::move(gpu);
  return checked;
}

}  // namespace gridlens
