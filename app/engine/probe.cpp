#include "app/engine/probe.h"

#include <algorithm>

#include "app/base/error.h"
#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/model/limits.h"

namespace gridlens {
namespace {

// Sizes from a quarter of a warp to the limit, and 256 threads in every shape from a row to a column.
constexpr std::array<Dim3, 11> kShapes{
    {{4, 2}, {8, 4}, {8, 8}, {16, 8}, {256, 1}, {32, 8}, {16, 16}, {8, 32}, {1, 256}, {32, 16}, {32, 32}}};

void requireGpuEngine(const Scene& scene) {
  if (!scene.isLesson()) throw BadInput("Only the lesson kernel can be scheduled and timed."_t);
  if (scene.depth > 1) throw BadInput("A volume cannot be scheduled or timed."_t);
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

Task<double> medianOf(std::function<double()> run, double shareDone) {
  std::vector<double> times;
  for (int i = 0; i < kWarmUpRuns + kTimedRuns; ++i) {
    co_yield TaskProgress{{}, shareDone};
    const double time = run();
    if (i >= kWarmUpRuns) times.push_back(time);
  }
  std::ranges::sort(times);
  co_return times[times.size() / 2];
}

Task<std::optional<Timing>> timingOf(Probe* probe, Scene launch, double shareDone) {
  const std::optional<Count> writes = canRun(launch) ? probe->writesInBounds(launch) : std::nullopt;
  if (!writes) co_return std::nullopt;
  const double microseconds = co_await medianOf(std::bind_front(&Probe::timeKernel, probe, launch), shareDone);
  co_return Timing{microseconds, 2 * *writes};
}

}  // namespace

GpuFacts factsOf(const Trace& trace, const std::optional<GpuFacts>& gpu) {
  GpuFacts facts = gpu.value_or(GpuFacts{defaultArchitecture()});
  if (!trace.scene.arch.empty()) facts.sm = parseMultiprocessor(trace.scene.arch);
  if (trace.kernel) {
    facts.needs = {trace.kernel->signature->registers.value_or(KernelNeeds().registers),
                   trace.kernel->needs().sharedBytes - trace.scene.sharedBytes.value_or(0)};
  }
  return facts;
}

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

Task<Measurement> measure(Scene scene, ProbeFactory makeProbe) {
  requireGpuEngine(scene);
  const std::unique_ptr<Probe> probe = makeProbe(scene);
  Measurement measurement{{probe->facts().sm.name}, scene};
  const double copy = co_await medianOf(std::bind_front(&Probe::timeCopy, probe.get()), 0);
  measurement.copy = {copy, 2 * scene.pixels()};
  measurement.own = co_await timingOf(probe.get(), scene, 0);
  for (const Dim3 block : kShapes) {
    const double done = static_cast<double>(measurement.shapes.size() + 1) / (kShapes.size() + 1);
    const auto in2d = co_await timingOf(probe.get(), reshaped(scene, Coords::xy, block), done);
    const auto flat = co_await timingOf(probe.get(), reshaped(scene, Coords::flat, {block.x * block.y}), done);
    measurement.shapes.push_back({block, in2d, flat});
  }
  co_return measurement;
}

}  // namespace gridlens
