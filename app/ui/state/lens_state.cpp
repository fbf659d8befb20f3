#include "app/ui/state/lens_state.h"

#include <utility>

#include "app/model/hardware/recordings.h"
#include "app/ui/state/workspace.h"

namespace gridlens {
namespace {

// Up to this many records are counted within a frame, so that a slider does not make the map blink.
constexpr Count kRecordsCountedAtOnce = 1 << 18;
constexpr Count kReplaySeconds = 10;

// Keeps the launch alive for as long as it counts.
Task<WarpAnalysis> warpsOf(std::shared_ptr<const LaunchResult> result, std::stop_token stop) {
  co_return co_await analyseWarpsInSlices(result->trace, std::move(stop));
}

}  // namespace

std::optional<Lens> LensState::shown(const Workspace& work) const {
  if (!work.layout.restriction.views || (chosen && work.layout.showsView(nameOf(*chosen)))) return chosen;
  for (const Lens lens : allOf<Lens>()) {
    if (work.layout.showsView(nameOf(lens))) return lens;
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
      counting.task.start(work.document.scheduler, [&](const std::stop_token& stop) { return warpsOf(result, stop); });
    }
  }
  collect(counting.task, data.warps);
}

void LensState::refreshWarps(Workspace& work) {
  countWarps(work, work.document.launches.result, countingCurrent_, current);
  const auto showWarp = [&](const LaunchResult& result, LensData& data) {
    const DrawContext context = work.contextOf(result, 1);
    // Side by side, the first warp would pass for the one that has the selected place.
    if (work.document.compared && work.focus() && !(context.focus && context.focus->thread)) return data.warp.reset();
    data.showWarpOf(result.trace, context.thread() ? context.thread()->id : 0);
  };
  showWarp(*work.result(), current);
  if (!work.document.compared) return;
  countWarps(work, work.document.compared, countingPinned_, pinned);
  showWarp(*work.document.compared, pinned);
}

void LensState::refreshOccupancy(Workspace& work) {
  const LaunchResult& result = *work.result();
  if (std::exchange(gpuAskedAbout_, result.serial) != result.serial) {
    gpu = result.trace.provenance.onGpu ? std::optional(askGpu(result.scene())) : std::nullopt;
  }
  const OccupancyBasis basis = occupancyBasis(work, result.trace);
  current.sm = basis.sm;
  current.needs = basis.needs;
  if (!work.document.compared) return;
  const OccupancyBasis other = occupancyBasis(work, work.document.compared->trace);
  pinned.sm = other.sm;
  pinned.needs = other.needs;
}

OccupancyBasis LensState::occupancyBasis(const Workspace& work, const Trace& trace) const {
  OccupancyBasis basis = occupancyBasisOf(trace);
  // A lesson's questions are about one architecture, whatever the student's GPU.
  if (gpu && !work.layout.restriction.views) {
    if (trace.scene.arch.empty()) basis.sm = gpu->sm;
    if (!trace.kernel) basis.needs = {gpu->needs.registers, gpu->needs.sharedBytes + basis.needs.sharedBytes};
  }
  if (registers) basis.needs.registers = *registers;
  // For a kernel of the user's own, the other two choices are in its scene.
  if (sm && !trace.kernel) basis.sm = *sm;
  if (sharedBytes && !trace.kernel) basis.needs.sharedBytes = *sharedBytes;
  return basis;
}

void LensState::forgetOccupancyChoices() {
  sm.reset();
  registers.reset();
  sharedBytes.reset();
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
  if (!countsWarps || !work.document.compared) countingPinned_ = {};
  try {
    if (countsWarps) refreshWarps(work);
    if (lens == Lens::occupancy) refreshOccupancy(work);
    if (lens == Lens::schedule || lens == Lens::measure) refreshRecordings(*lens, scene);
  } catch (const EngineFailure& lost) {
    failure = lost.message();
  }
  refreshReplay(work);
}

void LensState::refreshReplay(Workspace& work) {
  Playback& playback = work.selection.playback;
  const bool stillHolds = shown(work) == Lens::schedule && playback.shuffled && playback.recorded == current.schedule &&
                          current.hasScheduleOf(work.result()->scene());
  if (playback.recorded && !stillHolds) {
    playback.recorded = nullptr;
    playback.shuffled = false;
  }
  if (!replaySpeed_ || (playback.recorded && playback.threadsRun)) return;
  // A speed that the user chose meanwhile stays.
  if (work.selection.stepsPerSecond == replaySpeed_->own) work.selection.stepsPerSecond = replaySpeed_->before;
  replaySpeed_.reset();
}

void LensState::startReplay(Workspace& work) {
  const bool speedIsOurs = replaySpeed_ && work.selection.stepsPerSecond == replaySpeed_->own;
  replaySpeed_ = {offeredSpeed(std::max<Count>(2, std::ssize(current.schedule->runs) / kReplaySeconds)),
                  speedIsOurs ? replaySpeed_->before : work.selection.stepsPerSecond};
  work.selection.stepsPerSecond = replaySpeed_->own;
  work.selection.playback = {.unit = StepUnit::block, .shuffled = true, .recorded = current.schedule};
  work.seek(0);
  work.selection.playing = true;
}

void LensState::startRecording(Workspace& work) {
  failure = {};
  recording.start(work.document.scheduler, [&](const std::stop_token&) {
    return inOneSlice<Schedule>(
        [scene = work.result()->scene(), factory = makeProbe] { return recordSchedule(scene, factory); });
  });
}

void LensState::startMeasuring(Workspace& work) {
  failure = {};
  measuring.start(work.document.scheduler,
                  [&](const std::stop_token&) { return measure(work.result()->scene(), makeProbe); });
}

}  // namespace gridlens
