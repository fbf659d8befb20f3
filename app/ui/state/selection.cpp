#include "app/ui/state/selection.h"

#include <cmath>

namespace gridlens {

Target sameTargetIn(const LaunchResult& other, const LaunchResult& own, const Focus& selected) {
  if (!selected.cell) return selected.target;
  const Point place = other.trace.shape().placeOf(own.trace.shape().coordinatesOf(*selected.cell));
  if (selected.target.kind != Target::Kind::thread) return {Target::Kind::cell, place, selected.target.which};
  // Several threads may share a place, and the same one is then the best match.
  const Count id = selected.target.at.x;
  const Count number = id < other.trace.threads ? other.trace.firstRecordOf(id) + selected.target.which : -1;
  const bool exists = number >= 0 && number < other.trace.firstRecordOf(id + 1);
  const std::optional<Record> record = exists ? other.record(number) : std::nullopt;
  return record && Point{record->x, record->y} == place ? selected.target : Target::cell(place);
}

Count offeredSpeed(Count stepsPerSecond) {
  return *std::ranges::lower_bound(kPlaybackSpeeds, std::min(stepsPerSecond, kPlaybackSpeeds.back()));
}

const Focus* Selection::focusIn(const LaunchResult& result) {
  if (suggested != pinned.target) suggested.reset();
  const Focus* focus = (suggested ? hovered : pinned).in(result);
  return focus ? focus : (suggested ? pinned : hovered).in(result);
}

void Selection::select(const Target& target, bool zoomIn, DrawContext context, Layout& layout) {
  pinned.target = target;
  pointerRests = true;
  context.focus = context.anchor = pinned.in(context.result);
  if (!context.focus) return;
  for (auto& [id, state] : layout.plots) {
    const std::optional<Rect> cells = state.visible ? state.plot->locate(context, *context.focus) : std::nullopt;
    if (!cells) continue;
    const bool tiny = state.camera.project(state.framing).smallerSide() < state.framing.largestCell / 12;
    state.camera.reveal(state.framing, *cells, zoomIn && tiny ? state.framing.largestCell * 0.55 : 0);
  }
}

void Selection::seek(const Trace& trace, Count stepsDone) {
  playback.seek(trace, stepsDone);
  playing = playing && playback.threadsRun;
  const Count run = playback.threadsRun.value_or(trace.threads);
  pinned.target.reset();
  if (run == 0 || (!playback.threadsRun && playback.unit != StepUnit::thread)) return;
  // A step selects its thread, or the first of its block or warp.
  Playback before = playback;
  before.seek(trace, playback.stepsDone(trace) - 1);
  pinned.target = Target::thread(playback.threadAt(trace, before.threadsRun.value_or(0)));
}

void Selection::play(const Trace& trace, double seconds) {
  if (!playing) {
    stepsOwed_ = 1;  // so that pressing play shows a step at once
    return;
  }
  stepsOwed_ += std::min(seconds, 1.0) * static_cast<double>(stepsPerSecond);
  const double steps = std::floor(stepsOwed_);
  stepsOwed_ -= steps;
  if (steps > 0) seek(trace, playback.stepsDone(trace) + static_cast<Count>(steps));
}

void Selection::clear() {
  pinned = hovered = inCompared = {};
  hoveredThisFrame = suggested = std::nullopt;
  pointerRests = false;
}

}  // namespace gridlens
