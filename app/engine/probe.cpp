#include "app/engine/probe.h"

#include <algorithm>

#include "app/base/parallel.h"
#include "app/base/text.h"
#include "app/model/limits.h"

namespace gridlens {
namespace {

// Sizes from a quarter of a warp to the limit, and 256 threads in every shape from a row to a column.
constexpr std::array<Dim3, 11> kShapes{
    {{4, 2}, {8, 4}, {8, 8}, {16, 8}, {256, 1}, {32, 8}, {16, 16}, {8, 32}, {1, 256}, {32, 16}, {32, 32}}};

void requireGpuEngine(const Scene& scene) {
  if (scene.kernel.chosen()) throw BadInput("Only the lesson kernel can be scheduled and timed."_t);
  validate(scene);
  requireBuffersFit(scene);
  if (scene.engine == EngineChoice::cpu) throw EngineFailure("The CPU engine was chosen."_t);
}

Scene reshaped(Scene scene, Coords coords, Dim3 block) {
  scene.coords = coords;
  scene.block = block;
  scene.guard = Guard::both;
  scene.setGrid(GridRule::ceil);
  return scene;
}

bool canRun(const Scene& scene) {
  try {
    validate(scene);
  } catch (const BadInput&) {
    return false;
  }
  return !refusalOf(scene);
}

double medianOf(const std::function<double()>& run, const std::stop_token& stop) {
  std::vector<double> times;
  for (int i = 0; i < kWarmUpRuns + kTimedRuns; ++i) {
    throwIfStopped(stop);
    const double time = run();
    if (i >= kWarmUpRuns) times.push_back(time);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

Schedule recordSchedule(const Scene& scene, const ProbeFactory& makeProbe) {
  requireGpuEngine(scene);
  if (refusalOf(scene)) throw BadInput("CUDA refuses this launch, so no block runs."_t);
  if (volume(scene.grid()) > kMostScheduledBlocks) {
    throw BadInput("A schedule holds up to {0} blocks, and this grid has {1}."_t(grouped(kMostScheduledBlocks),
                                                                                 grouped(volume(scene.grid()))));
  }
  const std::unique_ptr<Probe> probe = makeProbe(scene);
  const GpuFacts facts = probe->facts();
  probe->runBlocks(scene);  // the first launch also loads the kernel
  return makeSchedule({facts.sm.name}, scene, facts.multiprocessors, probe->runBlocks(scene));
}

Measurement measure(const Scene& scene, const OnProgress& progress, const std::stop_token& stop,
                    const ProbeFactory& makeProbe) {
  requireGpuEngine(scene);
  const std::unique_ptr<Probe> probe = makeProbe(scene);
  const auto time = [&](const Scene& launch) -> std::optional<Timing> {
    const std::optional<Count> writes = canRun(launch) ? probe->writesInBounds(launch) : std::nullopt;
    if (!writes) return std::nullopt;
    return Timing{medianOf([&] { return probe->timeKernel(launch); }, stop), 2 * *writes};
  };
  Count done = 0;
  const auto advance = [&] {
    if (progress) progress(++done, std::ssize(kShapes) + 1);
  };

  Measurement measurement{{probe->facts().sm.name}, scene};
  measurement.copy = {medianOf([&] { return probe->timeCopy(); }, stop), 2 * scene.pixels()};
  measurement.own = time(scene);
  advance();
  for (const Dim3 block : kShapes) {
    measurement.shapes.push_back(
        {block, time(reshaped(scene, Coords::xy, block)), time(reshaped(scene, Coords::flat, {block.x * block.y}))});
    advance();
  }
  return measurement;
}

}  // namespace gridlens
