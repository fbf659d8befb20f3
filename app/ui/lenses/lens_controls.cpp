#include "app/ui/lenses/lens_controls.h"

#include "app/ui/shell/dialogs.h"
#include "app/ui/toolkit/widgets.h"

namespace gridlens {
namespace {

bool buttonOnLeft(Ui& ui, const std::string& id, Rect& row, const Phrase& text, Emphasis emphasis = Emphasis::normal,
                  bool enabled = true) {
  return button(ui, id, row.cutLeft(buttonWidth(ui, text), ui.em * 0.35), text, emphasis, enabled);
}

void warpControls(Ui& ui, Rect& body) {
  if (!ui.work.layout.showsControl("step") || ui.work.document.compared) return;
  Rect row = cutControlRow(ui, body);
  if (buttonOnLeft(ui, "lens.play", row, "Play by warp"_t, Emphasis::normal, ui.work.result()->trace.threads > 0)) {
    ui.work.selection.playback.unit = StepUnit::warp;
    ui.work.seek(0);
    ui.work.selection.playing = true;
  }
}

void sectorControls(Ui& ui, Rect& body) {
  Workspace& work = ui.work;
  if (work.layout.restriction.views || work.document.compared || work.result()->trace.kernel) return;
  Rect row = cutControlRow(ui, body);
  if (!buttonOnLeft(ui, "lens.compare", row, "Row-major beside column-major"_t)) return;
  afterLaunch(work, [](Workspace& pinning) {
    Scene scene = pinning.result()->scene();
    scene.index = scene.index == Index::columnMajor ? scene.rightIndex() : Index::columnMajor;
    pinning.document.compared = pinning.document.launches.result;
    pinning.edit(scene);
  });
}

// Says why it is grey, where there is no GPU.
bool gpuButton(Ui& ui, const std::string& id, Rect& row, const Phrase& text, bool busy) {
  const Provenance& ran = ui.work.result()->trace.provenance;
  const bool pressed =
      buttonOnLeft(ui, id, row, text, ran.onGpu ? Emphasis::primary : Emphasis::normal, ran.onGpu && !busy);
  if (!ran.onGpu) tooltip(ui, "This needs a GPU."_t.then(ran.whyNotGpu));
  return pressed;
}

void scheduleControls(Ui& ui, LensState& state, Rect& body) {
  Workspace& work = ui.work;
  Rect row = cutControlRow(ui, body);
  if (gpuButton(ui, "lens.record", row, "Record"_t, state.recording.running())) state.startRecording(work);
  const std::shared_ptr<const Schedule> schedule = state.current.schedule;
  if (!schedule) return;
  if (state.current.hasScheduleOf(work.result()->scene())) {
    if (buttonOnLeft(ui, "lens.play", row, "Replay"_t)) state.startReplay(work);
    tooltip(ui, "Plays the blocks in the order in which they started."_t);
  } else if (buttonOnLeft(ui, "lens.open", row, "Open this launch"_t)) {
    Scene scene = schedule->scene;
    scene.engine = work.scene().engine;
    work.edit(scene);
  }
  if (const auto colors = segments(ui, "lens.colors", row.cutRight(std::min(row.w, ui.em * 10)), {"SM", "start"_t},
                                   static_cast<std::size_t>(state.current.colors))) {
    state.current.colors = static_cast<BlockColors>(*colors);
  }
}

void measureControls(Ui& ui, LensState& state, Rect& body) {
  Rect row = cutControlRow(ui, body);
  if (!state.measuring.running()) {
    if (gpuButton(ui, "lens.measure", row, "Measure this scene"_t, false)) state.startMeasuring(ui.work);
    return;
  }
  if (buttonOnLeft(ui, "lens.cancel", row, "Cancel"_t)) state.measuring.stop();
  progressBar(ui, "lens.progress", row.inset(ui.em * 0.3, 0), state.measuring.progress().done.value_or(0));
}

}  // namespace

void drawLensControls(Ui& ui, LensState& state, Lens lens, Rect& body) {
  switch (lens) {
    case Lens::warps: return warpControls(ui, body);
    case Lens::sectors: return sectorControls(ui, body);
    case Lens::occupancy: return drawOccupancyControls(ui, state, body);
    case Lens::schedule: return scheduleControls(ui, state, body);
    case Lens::measure: return measureControls(ui, state, body);
  }
}

}  // namespace gridlens
