#include "app/device/perform.h"

#include "app/checks/launch_check.h"
#include "app/model/code/debug_build.h"
#include "app/model/cost/estimate.h"
#include "app/ptx/checks/undefined.h"
#include "app/ptx/setup.h"

namespace gridlens {
namespace {

// The second looks are slow, so in a larger launch they end once they have a verdict.
constexpr Count kMostThreadsMarked = 1 << 18;

ptx::FollowOptions followOptions(const KernelLaunch& kernel, const std::shared_ptr<const ptx::Setup>& setup,
                                 const Watching& watching) {
  // A library's kernels read unused shared memory on purpose.
  ptx::FollowOptions options{.isWanted = watching.checksAll && !kernel.signature->fromLibrary,
                             .isRepeat = watching.isRepeat};
  if (!options.isWanted) return options;
  options.findsAll = !watching.followed.empty() && setup->threads <= kMostThreadsMarked;
  for (const Buffer& buffer : kernel.binding.buffers) options.elementBytes.push_back(buffer.type.bytes);
  options.elementBytes.resize(setup->device.allocations.size(), 1);
  if (const DebugKernel* debug = debugKernelOf(*kernel.program, *kernel.signature)) {
    options.debugBuild = [debug, setup] { return debug->standInFor(*setup); };
    options.ownFiles = debug->ownFiles;
    options.looksAtVariables = debug->mayReadUnset && !watching.isRepeat;
  }
  return options;
}

}  // namespace

void shapeLike(const Binding& binding, ptx::Launch& launch) {
  launch.grid = {binding.grid.x, binding.grid.y, binding.grid.z};
  launch.block = {binding.block.x, binding.block.y, binding.block.z};
  launch.dynamicSharedBytes = static_cast<std::uint32_t>(binding.sharedBytes);
}

Task<KernelLaunch> perform(KernelLaunch kernel, ptx::Launch launch, ptx::Device& device, Watching watching,
                           std::stop_token stop) {
  const Binding& binding = kernel.binding;
  shapeLike(binding, launch);
  launch.keepsInput = watching.checksAll || watching.keepsInput || !watching.followed.empty();
  const auto start = std::chrono::steady_clock::now();
  const auto setup = std::make_shared<const ptx::Setup>(std::move(launch), std::move(device));
  device = setup->device;
  const auto observed = std::make_shared<Observations>(*setup, binding.buffers, watching.followed);
  observed->first = std::move(watching.first);
  for (const FindingCode code : watching.checksAll ? allOf<FindingCode>() : std::vector<FindingCode>()) {
    const LaunchCheck& check = launchChecks()[static_cast<std::size_t>(code)];
    if (std::shared_ptr<Watcher> watcher = check.watch ? check.watch(*setup) : nullptr)
      observed->watchers[code] = watcher;
  }
  kernel.result = co_await observed->runOnCpu(setup, watching.checksAll, followOptions(kernel, setup, watching), stop);
  observed->first = nullptr;
  kernel.observed = observed;
  kernel.cost =
      kernel.gpu && kernel.result.complete ? std::make_shared<const LaunchCost>(estimateCost(kernel)) : nullptr;
  kernel.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  co_return kernel;
}

}  // namespace gridlens
