#include "app/model/hardware/wording.h"

#include <fmt/format.h>

#include <cmath>

#include "app/base/text.h"

namespace gridlens {
namespace {

// Below this, the fixed cost of a launch hides what the block shape does.
constexpr Count kPixelsWorthTiming = 1'000'000;

double ratio(Count part, Count whole) { return static_cast<double>(part) / static_cast<double>(whole); }

std::string rateText(const std::optional<Timing>& timing) {
  const double rate = timing ? timing->gigabytesPerSecond() : 0;
  return fmt::format("{:.{}f} GB/s", rate, rate < 10 ? 2 : 0);
}

Phrase bytesUsed(Count used, Count sectors) {
  const Count moved = sectors * kSectorBytes;
  return "{0} of {1} bytes moved are used ({2})."_t(grouped(used), grouped(moved), percentText(ratio(used, moved)));
}

}  // namespace

Phrase titleOf(Lens lens) {
  return std::array{"Warps"_t, "Sectors"_t, "Occupancy"_t, "Schedule"_t, "Measure"_t}.at(
      static_cast<std::size_t>(lens));
}

Phrase titleOf(WarpKind kind) {
  return std::array{"idle warp"_t, "uniform warp"_t, "divergent warp"_t}.at(static_cast<std::size_t>(kind));
}

Phrase titleOf(Resource resource) {
  return std::array{"thread slots"_t, "block slots"_t, "registers"_t, "shared memory"_t}.at(
      static_cast<std::size_t>(resource));
}

Phrase fromModel() { return "from a model"_t; }

Phrase sourceOf(const Origin& origin) {
  return (origin.shipped ? "recorded earlier on {0}, not on this machine"_t : "measured on {0}"_t)(origin.device);
}

std::string percentText(double fraction) { return std::to_string(std::lround(fraction * 100)) + "%"; }

std::string durationText(double microseconds) {
  return microseconds < 1000 ? fmt::format("{:.1f} µs", microseconds) : fmt::format("{:.2f} ms", microseconds / 1000);
}

Phrase launchText(const Scene& scene) {
  return "{0} image, blocks of {1}"_t(sizeText(scene.width, scene.height), sizeText(scene.block));
}

Phrase summaryOf(const WarpCounts& warps) {
  return "{0} {0|warp|warps}: {1} uniform, {2} divergent, {3} idle."_t(grouped(warps.total), grouped(warps.uniform),
                                                                       grouped(warps.divergent), grouped(warps.idle));
}

Phrase shortWarpNote(Count threadsPerBlock) {
  if (threadsPerBlock % kWarpSize == 0 || threadsPerBlock > kMostThreadsPerBlock) return {};
  return "A block of {0} {0|thread|threads} wastes {1} of its last warp's 32 lanes."_t(
      threadsPerBlock, kWarpSize - threadsPerBlock % kWarpSize);
}

Phrase nameOf(const Trace& trace, const WarpLanes& warp) {
  return "Warp {0} of block {1}"_t(warp.inBlock, positionText(warp.lanes.front().first.block(), trace.grid));
}

Phrase summaryOf(const std::optional<RequestCounts>& stores) {
  if (!stores) return "Stores in a loop are not counted: the hardware may regroup them."_t;
  if (stores->requests == 0) return "No warp stores anything."_t;
  return "{0} {0|request|requests}, {1} {1|sector|sectors}: {2} per request."_t(
             grouped(stores->requests), grouped(stores->sectors),
             fmt::format("{:.2f}", ratio(stores->sectors, stores->requests)))
      .then(bytesUsed(stores->bytesUsed, stores->sectors));
}

Phrase storeOf(const WarpLanes& warp) {
  if (warp.sectors.empty()) return "It stores nothing."_t;
  return "Its store touches {0} {0|sector|sectors}."_t(warp.sectors.size())
      .then(bytesUsed(warp.bytesUsed(), std::ssize(warp.sectors)));
}

Phrase summaryOf(const Occupancy& occupancy) {
  return "{0} {0|block|blocks} on one SM: {1} {1|warp|warps}, {2} {2|thread|threads}, {3} occupancy."_t(
      occupancy.blocks, occupancy.warps, occupancy.threads, percentText(occupancy.fraction));
}

Phrase limitOf(const Occupancy& occupancy) {
  Phrase names;
  for (const Resource resource : allOf<Resource>()) {
    if (!occupancy.limitedBy(resource)) continue;
    names = names.empty() ? titleOf(resource) : "{0} and by {1}"_t(names, titleOf(resource));
  }
  return (occupancy.blocks == 0 ? "The launch would fail: it is ruled out by {0}."_t : "Limited by {0}."_t)(names);
}

Phrase needsText(KernelNeeds needs) {
  return "{0} {0|register|registers} a thread, {1} shared {1|byte|bytes} a block."_t(needs.registers,
                                                                                     grouped(needs.sharedBytes));
}

Phrase optInNote(const Multiprocessor& sm, KernelNeeds needs) {
  if (sm.madeUp() || needs.sharedBytes <= kSharedBytesWithoutOptIn || needs.sharedBytes > sm.sharedBytesPerBlock())
    return {};
  return "Over 48 KiB a block, the kernel must opt in with cudaFuncSetAttribute."_t;
}

Phrase summaryOf(const Schedule& schedule) {
  return "{0} {0|block|blocks} ran on {1} of {2} SMs in {3}: at most {4} at once, and {5} on one SM."_t(
      grouped(std::ssize(schedule.runs)), schedule.usedMultiprocessors, schedule.multiprocessors,
      durationText(ratio(schedule.nanoseconds, 1000)), grouped(schedule.mostAtOnce), schedule.mostOnOneSm);
}

Phrase runOf(const Schedule& schedule, Count block) {
  const BlockRun& run = schedule.runs.at(block);
  const Dim3 grid = schedule.scene.grid();
  return "Block {0} ran on SM {1}, from {2} to {3}."_t(positionText(unflatten(block, grid), grid), run.sm,
                                                       durationText(ratio(run.start, 1000)),
                                                       durationText(ratio(run.end, 1000)));
}

Phrase scheduleCaveat() { return "Recording slows the kernel, and the next launch may run in another order."_t; }

Phrase summaryOf(const Measurement& measurement) {
  Phrase text;
  if (const ShapeTiming* best = measurement.fastest(&ShapeTiming::xy)) {
    text = "Best 2D: {0} with blocks of {1}."_t(rateText(best->xy), sizeText(best->block));
  }
  if (const ShapeTiming* best = measurement.fastest(&ShapeTiming::flat)) {
    text = text.then("Best flat: {0} with {1} threads."_t(rateText(best->flat), volume(best->block)));
  }
  return text.then("A device copy: {0}."_t(rateText(measurement.copy)));
}

Phrase ownTimingOf(const Measurement& measurement) {
  if (!measurement.own) return "This launch was not timed: only launches that run and stay in bounds are."_t;
  return "{0}: {1}, {2}."_t(launchText(measurement.scene), durationText(measurement.own->microseconds),
                            rateText(measurement.own));
}

Phrase methodOf(const Measurement& measurement) {
  Phrase method = "Median of {0} runs of the plain kernel, counting bytes read and written."_t(kTimedRuns);
  if (measurement.scene.pixels() >= kPixelsWorthTiming) return method;
  return method.then("An image this small times little but the launch itself; try 4096x4096."_t);
}

}  // namespace gridlens
