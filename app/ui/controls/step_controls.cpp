#include "app/ui/controls/controls.h"
#include "app/ui/shell/commands.h"
#include "app/ui/state/actions.h"
#include "app/ui/toolkit/slider.h"

namespace gridlens {
namespace {

void unitAndSpeed(Ui& ui, Rect row) {
  Workspace& work = ui.work;
  const std::vector<Choice> units{{"by thread"_t, {}}, {"by warp"_t, {}}, {"by block"_t, {}}};
  if (const auto unit = dropdown(ui, "unit", row.cutLeft(row.w * 0.53, ui.em * 0.25), units,
                                 static_cast<std::size_t>(work.selection.playback.unit), Font::text)) {
    work.selection.playback.unit = static_cast<StepUnit>(*unit);
  }
  std::vector<Choice> speeds;
  speeds.reserve(kPlaybackSpeeds.size());
  for (const Count speed : kPlaybackSpeeds) speeds.push_back({"{0} / s"_t(speed), {}});
  const std::size_t current =
      std::ranges::lower_bound(kPlaybackSpeeds, std::min(work.selection.stepsPerSecond, kPlaybackSpeeds.back())) -
      kPlaybackSpeeds.begin();
  if (const auto speed = dropdown(ui, "speed", row, speeds, current, Font::text))
    work.selection.stepsPerSecond = kPlaybackSpeeds.at(*speed);
}

void transport(Ui& ui, Rect row) {
  const double gap = ui.em * 0.25;
  const double width = (row.w - 3 * gap) / 4;
  commandButton(ui, "reset", row.cutLeft(width, gap), "reset"_t);
  commandButton(ui, "back", row.cutLeft(width, gap), "back"_t);
  commandButton(ui, "play", row.cutLeft(width, gap), ui.work.selection.playing ? "pause"_t : "play"_t,
                Emphasis::primary);
  commandButton(ui, "step", row, "step"_t);
}

void scrubber(Ui& ui, Rect row) {
  Workspace& work = ui.work;
  bool shuffled = work.selection.playback.shuffled;
  const Rect box = row.cutRight(ui.canvas.widthOf(ui.say("shuffle"_t), ui.body()) + ui.em * 1.7, ui.em * 0.5);
  if (canPlay(work)) {
    Count done = work.selection.playback.stepsDone(work.result()->trace);
    const Count steps = work.selection.playback.steps(work.result()->trace);
    if (slider(ui, "scrubber", row, done, {0, steps, steps, true})) {
      work.selection.playing = false;
      work.seek(done);
    }
  }
  if (checkbox(ui, "shuffle", box, "shuffle"_t, shuffled)) command("shuffle").run(work);
  tooltip(ui, orderCaveat());
}

}  // namespace

void drawStepBar(Ui& ui, Rect row) {
  if (!ui.work.layout.showsControl("step")) return;
  transport(ui, row.cutLeft(ui.em * (row.w > ui.em * 36 ? 15 : 13), ui.em * 0.6));
  if (row.w > ui.em * 11) unitAndSpeed(ui, row.cutLeft(ui.em * 11.5, ui.em * 0.6));
  if (row.w > ui.em * 8) scrubber(ui, row);
}

void addStepControls(Ui& ui, ControlRows& rows) {
  if (!ui.work.layout.showsControl("step") || ui.work.layout.presenting) return;
  rows.push_back({[&ui](Rect row) {
                    label(ui, row.cutLeft(ui.em * 3.3, ui.em * 0.1), "Step"_t, ui.heading());
                    unitAndSpeed(ui, row);
                  },
                  true});
  rows.push_back({[&ui](Rect row) { transport(ui, row); }});
  rows.push_back({[&ui](Rect row) { scrubber(ui, row); }});
}

}  // namespace gridlens
