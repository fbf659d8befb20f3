#include "app/model/kernel/launch.h"

#include "app/model/kernel/recording.h"
#include "app/model/warps.h"
#include "app/ptx/checks/checks.h"
#include "app/ptx/cost/costs.h"
#include "app/ptx/cpu/run.h"

namespace gridlens {
namespace {

Tally tallyOf(const Trace& trace, const Observations& observed) {
  Tally tally;
  const Count warps = warpsPerBlock(trace);
  for (Count block = 0; block < volume(trace.grid); ++block) {
    const ptx::BlockStart start{block, static_cast<std::uint32_t>(trace.threadsPerBlock())};
    if (const auto kind = observed.bounds.kindOf(block); kind != ptx::Bounds::BlockKind::mixed) {
      (kind == ptx::Bounds::BlockKind::idle ? tally.idle : tally.valid)
          .merge({start.threads, static_cast<std::uint32_t>(start.threadAt(0))});
      continue;
    }
    for (std::uint32_t warp = 0; warp < warps; ++warp) {
      const auto [active, outside] = observed.bounds.ofWarp(block * warps + warp);
      const auto add = [&](ThreadGroup& group, ptx::LaneMask lanes) {
        if (lanes == 0) return;
        group.merge({static_cast<std::uint32_t>(std::popcount(lanes)),
                     static_cast<std::uint32_t>(start.threadAt(warp, std::countr_zero(lanes)))});
      };
      add(tally.idle, start.lanesOf(warp) & ~active);
      add(tally.valid, active & ~outside);
      add(tally.outOfBounds, outside);
    }
  }
  if (const Buffer* shown = trace.shownBuffer()) {
    const Count furthest =
        std::clamp<Count>(observed.coverage.at(trace.shown).furthestElement(), shown->count() - 1, INT32_MAX);
    const Point last = placeOfElement(shown->shape, furthest);
    tally.reach(static_cast<int>(shown->shape.rows() == 1 ? last.x : shown->shape.width - 1), static_cast<int>(last.y),
                static_cast<int>(furthest));
  }
  return tally;
}

}  // namespace

Observations::Observations(const ptx::Setup& setup, const std::vector<Buffer>& buffers,
                           const std::vector<Projection>& followed)
    : bounds(setup), requests(setup.warps()), sharedArrays(setup.program.sharedArrays) {
  for (const Projection projection : followed) {
    if (projection.buffer < 0) continue;
    const Buffer& buffer = buffers[projection.buffer];
    const Count bytes = std::max(buffer.bytes(), setup.device.allocations[projection.buffer].size);
    coverage.try_emplace(projection, projection.buffer, projection.reads, bytes, buffer.type.bytes);
  }
}

ptx::Observers Observations::observers() {
  ptx::Observers observers = first ? first() : ptx::Observers();
  observers.push_back(bounds.observer());
  observers.push_back(requests.observer());
  observers.push_back(costs->observer());
  for (auto& [projection, each] : coverage) observers.push_back(each.observer());
  for (const auto& [code, watcher] : watchers) observers.push_back(watcher->observer());
  return observers;
}

Task<ptx::Result> Observations::runOnCpu(std::shared_ptr<const ptx::Setup> setup, bool checksAll,
                                         ptx::FollowOptions following, std::stop_token stop) {
  costs = std::make_shared<ptx::Costs>(setup);
  const ptx::MakeObservers make = [this] { return observers(); };
  if (!checksAll) return ptx::runOnCpu(std::move(setup), make, std::move(stop));
  checks = std::make_shared<ptx::Checks>();
  return ptx::runAndCheck(std::move(setup), make, *checks, std::move(following), std::move(stop));
}

std::vector<FileLine> KernelLaunch::placesOf(ptx::Site site) const {
  const ptx::Syntax& syntax = *program->module.syntax;
  std::vector<FileLine> places;
  for (std::uint32_t at = site.place; at != 0; at = syntax.places[at].caller) {
    const ptx::SourceLine& written = syntax.places[at].source;
    const auto known = program->sourceOfFile.find(written.file);
    if (known == program->sourceOfFile.end()) continue;
    if (known->second == signature->place.file) break;
    places.push_back({program->sources[known->second].path, static_cast<int>(written.line)});
  }
  places.push_back({source().path, static_cast<int>(site.line)});
  return places;
}

Phrase KernelLaunch::lineText(ptx::Site site) const {
  return site.line == 0 ? Phrase(source().name()) : placesOf(site).front().text();
}

std::optional<Refusal> refusalOf(const Scene& scene, const KernelLaunch& launch) {
  const Binding& binding = launch.binding;
  Scene shape;
  shape.block = binding.block;
  shape.setGrid(GridRule::byHand, binding.grid);
  if (std::optional<Refusal> refusal = refusalOf(shape)) {
    if (volume(binding.block) > kMostThreadsPerBlock && scene.gridRule == GridRule::byHand &&
        volume(binding.grid) % kWarpSize == 0 && volume(binding.grid) <= kMostThreadsPerBlock) {
      refusal->why = refusal->why.then("The grid and the block may be swapped: the order is <<<grid, block>>>."_t);
    }
    return refusal;
  }
  const ptx::Entry& entry = launch.entry();
  const auto sizeOf = [](const ptx::Extent& size) { return Dim3{size[0], size[1], size[2]}; };
  if (entry.requiredBlock && sizeOf(*entry.requiredBlock) != binding.block) {
    return Refusal{"The kernel was compiled for blocks of {0}."_t(sizeText(sizeOf(*entry.requiredBlock))), true};
  }
  if (entry.largestBlock && volume(sizeOf(*entry.largestBlock)) < volume(binding.block)) {
    return Refusal{"Its __launch_bounds__ allow {0} threads a block."_t(volume(sizeOf(*entry.largestBlock))), true};
  }
  return refusalOf(launch.sm, volume(binding.block), launch.needs());
}

Trace traceOf(const Scene& scene, KernelLaunch launch, const ptx::Device& device, Provenance provenance) {
  const Binding& binding = launch.binding;
  Trace trace{scene, std::move(provenance), refusalOf(scene, launch), binding.grid, binding.block, binding.sharedBytes};
  trace.buffers = binding.buffers;
  for (std::size_t i = 0; i < device.allocations.size(); ++i) {
    if (device.allocations[i].size >= trace.buffers[i].bytes()) trace.buffers[i].values = device.allocations[i].data;
  }
  trace.output = binding.output;
  trace.shown = binding.shown;
  trace.blocksAreRuns = launch.signature->axes == 1 && trace.shape().rows() > 1;
  if (!trace.refusal) {
    trace.threads = trace.records = volume(trace.grid) * trace.threadsPerBlock();
    trace.tally = tallyOf(trace, *launch.observed);
  }
  trace.recording = kernelRecording();
  trace.kernel = std::make_shared<const KernelLaunch>(std::move(launch));
  return trace;
}

bool Trace::threadsCooperate() const {
  return kernel && (kernel->signature->cooperates || kernel->needs().sharedBytes > 0);
}

}  // namespace gridlens
