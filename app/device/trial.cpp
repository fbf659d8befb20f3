#include "app/device/trial.h"

#include "app/ptx/checks/usage.h"
#include "app/ptx/cpu/run.h"

namespace gridlens {
namespace {

// The input has changed since the launch, which may now never end.
ptx::Launch withLimits(ptx::Launch launch) {
  launch.limits = {.time = launch.limits.time};
  launch.goesOn = [](ptx::Waiting waiting) { return waiting != ptx::Waiting::certainly; };
  return launch;
}

}  // namespace

bool Trial::overruns() const {
  for (int i = 0; i < std::ssize(memory.allocations); ++i) {
    if (footprint->useOf(i).isOverrun) return true;
  }
  return false;
}

std::optional<Trial> tryLaunch(const PastLaunch& launch, Dim3 grid, const std::stop_token& stop,
                               std::optional<Dim3> onlyBlock, const ptx::Device* scratch) {
  // A guess must not take far longer than the program has.
  if (volume(grid) > std::max(kMostThreadsDrawn / volume(launch.scene.block), 2 * volume(launch.scene.gridByHand)))
    return std::nullopt;
  ptx::Launch again = withLimits(launch.input.launch);
  again.grid = {grid.x, grid.y, grid.z};
  again.keepsInput = false;
  if (onlyBlock) again.onlyBlock = flatten(*onlyBlock, grid);
  try {
    const auto setup = std::make_shared<ptx::Setup>(again, scratch ? *scratch : launch.input.device());
    const ptx::MemoryUsage usage(*setup);
    for (int i = 0; !scratch && i < std::ssize(launch.input.regions); ++i) {
      if (usage.of(i).stores || usage.of(i).atomics) setup->device.allocations[i] = launch.input.regions[i]->copy();
    }
    Trial trial{setup->device, std::make_unique<Footprint>(setup->device, Footprint::Detail::everyByte)};
    const ptx::MakeObservers observers = [&] {
      ptx::Observers made;
      made.push_back(trial.footprint->observer());
      return made;
    };
    if (!ptx::runOnCpu(setup, observers, stop).finish().complete) return std::nullopt;
    return trial;
  } catch (const BadInput&) {
    return std::nullopt;  // the grid is too large
  }
}

ByteRanges bytesTouched(const PastLaunch& launch, const Region& region, Footprint::Touch touch,
                        const std::stop_token& stop) {
  const std::optional<Trial> trial = tryLaunch(launch, launch.scene.gridByHand, stop);
  return trial ? trial->footprint->bytesOf(launch.numberOf(region), touch) : ByteRanges();
}

std::optional<Trace> drawLaunch(const PastLaunch& launch, Word output, const std::stop_token& stop) {
  const auto input = std::make_shared<LaunchInput>(launch.input);
  input->output = output;
  input->followsAll = false;
  input->launch = withLimits(input->launch);
  Scene scene = launch.scene;
  scene.checks = {.all = false};
  try {
    Trace trace = launchAgain(input, scene, {}, stop).finish();
    if (trace.refusal || !trace.kernel->result.complete) return std::nullopt;
    return trace;
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

}  // namespace gridlens
