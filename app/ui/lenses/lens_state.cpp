#include "app/ui/lenses/lens_state.h"

#include <utility>

#include "app/model/hardware/recordings.h"
#include "app/ui/workspace.h"
#include "app/view/lenses/lens_colors.h"

namespace gridlens {
namespace {

// Up to this many records are counted within a frame, so that a slider does not make the map blink.
constexpr Count kRecordsCountedAtOnce = 1 << 18;

// Keeps the launch alive for as long as it counts.
Task<WarpAnalysis> warpsOf(std::shared_ptr<const LaunchResult> result, std::stop_token stop) {
  co_return co_await analyseWarpsInSlices(result->trace, std::move(stop));
}

}  // namespace

std::optional<Lens> LensState::shown(const Workspace& work) const {
  if (!work.restriction.views || (chosen && work.showsView(nameOf(*chosen)))) return chosen;
  for (const Lens lens : allOf<Lens>()) {
    if (work.showsView(nameOf(lens))) return lens;
  }
  return std::nullopt;
}

template <class Value>
void LensState::collect(BackgroundTask<Value>& task, std::shared_ptr<const Value>& into) {
  try {
    if (std::optional<Value> value = task.poll()) into = std::make_shared<const Value>(std::move(*value));
  } catch (const std::exception& thrown) {
    failure = describe(thrown);
  }
}

void LensState::countWarps(Workspace& work, const std::shared_ptr<const LaunchResult>& result, Counting& counting,
                           LensData& data) {
  if (std::exchange(counting.serial, result->serial) != result->serial) {
    counting.task.reset();
    data.warps = nullptr;
    data.warp.reset();
    failure = {};
    if (result->trace.records <= kRecordsCountedAtOnce) {
      data.warps = std::make_shared<WarpAnalysis>(analyseWarps(result->trace));
    } else {
      counting.task.start(work.scheduler, [&](const std::stop_token& stop) { return warpsOf(result, stop); });
    }
  }
  collect(counting.task, data.warps);
}

void LensState::refreshWarps(Workspace& work) {
  countWarps(work, work.launches.result, countingCurrent_, current);
  const DrawContext context = work.contextOf(*work.result(), 1);
  const Count thread = context.thread() ? context.thread()->id : 0;
  current.showWarpOf(context.trace(), thread);
  if (!work.compared) return;
  countWarps(work, work.compared, countingPinned_, pinned);
  pinned.showWarpOf(work.compared->trace, thread);
}

void LensState::refreshOccupancy(Workspace& work) {
  const LaunchResult& result = *work.result();
  if (std::exchange(gpuAskedAbout_, result.serial) != result.serial) {
    gpu = result.trace.provenance.onGpu ? std::optional(askGpu(result.scene())) : std::nullopt;
  }
  // A lesson's questions are about one architecture, whatever the student's GPU.
  const GpuFacts facts = factsOf(result.trace, work.restriction.views ? std::nullopt : gpu);
  const bool isOwn = result.trace.kernel != nullptr;
  pinned.sm = current.sm = isOwn ? facts.sm : sm.value_or(facts.sm);
  pinned.needs =
      current.needs = {registers.value_or(facts.needs.registers),
                       facts.needs.sharedBytes + (isOwn ? result.scene().sharedBytes.value_or(0) : sharedBytes)};
}

void LensState::refreshRecordings(Lens lens, const Scene& scene) {
  if (lens == Lens::measure) {
    current.measurement = ownMeasurement_ ? ownMeasurement_ : shippedMeasurement();
    return;
  }
  const auto fits = [&](const auto& schedule) { return schedule && sameLaunch(schedule->scene, scene); };
  const bool own = fits(ownSchedule_) || (ownSchedule_ && !fits(shippedSchedule()));
  current.schedule = own ? ownSchedule_ : shippedSchedule();
}

void LensState::refresh(Workspace& work) {
  const std::optional<Lens> lens = shown(work);
  const Scene& scene = work.result()->scene();
  collect(recording, ownSchedule_);
  collect(measuring, ownMeasurement_);
  const bool countsWarps = lens == Lens::warps || lens == Lens::sectors;
  // A count holds on to its launch's memory.
  if (!countsWarps) countingCurrent_ = {};
  if (!countsWarps || !work.compared) countingPinned_ = {};
  try {
    if (countsWarps) refreshWarps(work);
    if (lens == Lens::occupancy) refreshOccupancy(work);
    if (lens == Lens::schedule || lens == Lens::measure) refreshRecordings(*lens, scene);
  } catch (const EngineFailure& lost) {
    failure = lost.message();
  }
  Playback& playback = work.playback;
  const bool stillHolds = lens == Lens::schedule && playback.shuffled && playback.recorded == current.schedule &&
                          current.hasScheduleOf(scene);
  if (playback.recorded && !stillHolds) {
    playback.recorded = nullptr;
    playback.shuffled = false;
  }
}

void LensState::startRecording(Workspace& work) {
  failure = {};
  recording.start(work.scheduler, [&](const std::stop_token&) {
    return inOneSlice<Schedule>(
        [scene = work.result()->scene(), factory = makeProbe] { return recordSchedule(scene, factory); });
  });
}

void LensState::startMeasuring(Workspace& work) {
  failure = {};
  measuring.start(work.scheduler, [&](const std::stop_token&) { return measure(work.result()->scene(), makeProbe); });
}

}  // namespace gridlens
