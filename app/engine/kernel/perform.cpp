#include "app/engine/kernel/perform.h"

#include "app/engine/ptx_gpu.h"
#include "app/ptx/setup.h"

namespace gridlens {

Task<KernelLaunch> perform(KernelLaunch kernel, ptx::Launch launch, ptx::Device& device, Watching watching,
                           std::stop_token stop) {
  const Binding& binding = kernel.binding;
  launch.grid = {binding.grid.x, binding.grid.y, binding.grid.z};
  launch.block = {binding.block.x, binding.block.y, binding.block.z};
  launch.dynamicSharedBytes = static_cast<std::uint32_t>(binding.sharedBytes);
  launch.keepsInput = watching.checksAll || !watching.followed.empty();
  const auto start = std::chrono::steady_clock::now();
  const auto setup = std::make_shared<const ptx::Setup>(std::move(launch), std::move(device));
  device = setup->device;
  const auto observed = std::make_shared<Observations>(*setup, binding.buffers, watching.followed);
  observed->first = std::move(watching.first);
  const ptx::MakeObservers observers = [&] { return observed->observers(); };
  Task<ptx::Result> running =
      watching.onGpu ? ptx::runOnGpu(setup, observers, stop) : observed->runOnCpu(setup, watching.checksAll, stop);
  kernel.result = co_await running;
  observed->first = nullptr;
  kernel.observed = observed;
  kernel.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  co_return kernel;
}

}  // namespace gridlens
