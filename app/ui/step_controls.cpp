#include "app/ui/actions.h"
#include "app/ui/commands.h"
#include "app/ui/controls.h"
#include "app/ui/slider.h"

namespace gridlens {
namespace {

constexpr std::array<Count, 7> kSpeeds{1, 2, 8, 30, 200, 5000, 200000};

void unitAndSpeed(Ui& ui, Rect row) {
  Workspace& work = ui.work;
  const std::vector<Choice> units{{"by thread"_t, {}}, {"by warp"_t, {}}, {"by block"_t, {}}};
  if (const auto unit = dropdown(ui, "unit", row.cutLeft(row.w * 0.53, ui.em * 0.25), units,
                                 static_cast<std::size_t>(work.playback.unit), Font::text)) {
    work.playback.unit = static_cast<StepUnit>(*unit);
  }
  std::vector<Choice> speeds;
  speeds.reserve(kSpeeds.size());
  for (const Count speed : kSpeeds) speeds.push_back({"{0} / s"_t(speed), {}});
  const std::size_t current =
      std::ranges::lower_bound(kSpeeds, std::min(work.stepsPerSecond, kSpeeds.back())) - kSpeeds.begin();
  if (const auto speed = dropdown(ui, "speed", row, speeds, current, Font::text))
    work.stepsPerSecond = kSpeeds.at(*speed);
}

void transport(Ui& ui, Rect row) {
  const double gap = ui.em * 0.25;
  const double width = (row.w - 3 * gap) / 4;
  commandButton(ui, "reset", row.cutLeft(width, gap), "reset"_t);
  commandButton(ui, "back", row.cutLeft(width, gap), "back"_t);
  commandButton(ui, "play", row.cutLeft(width, gap), ui.work.playing ? "pause"_t : "play"_t, Emphasis::primary);
  commandButton(ui, "step", row, "step"_t);
}

void scrubber(Ui& ui, Rect row) {
  Workspace& work = ui.work;
  bool shuffled = work.playback.shuffled;
  const Rect box = row.cutRight(ui.canvas.widthOf(ui.say("shuffle"_t), ui.body()) + ui.em * 1.7, ui.em * 0.5);
  if (canPlay(work)) {
    Count done = work.playback.stepsDone(work.result()->trace);
    const Count steps = work.playback.steps(work.result()->trace);
    if (slider(ui, "scrubber", row, done, {0, steps, steps, true})) {
      work.playing = false;
      work.seek(done);
    }
  }
  if (checkbox(ui, "shuffle", box, "shuffle"_t, shuffled)) command("shuffle").run(work);
  tooltip(ui, orderCaveat());
}

}  // namespace

Count offeredSpeed(Count stepsPerSecond) {
  return *std::ranges::lower_bound(kSpeeds, std::min(stepsPerSecond, kSpeeds.back()));
}

void drawStepBar(Ui& ui, Rect row) {
  if (!ui.work.showsControl("step")) return;
  transport(ui, row.cutLeft(ui.em * 15, ui.em * 0.6));
  unitAndSpeed(ui, row.cutLeft(ui.em * 12, ui.em * 0.6));
  scrubber(ui, row);
}

void addStepControls(Ui& ui, ControlRows& rows) {
  if (!ui.work.showsControl("step") || ui.work.presenting) return;
  rows.push_back({[&ui](Rect row) {
                    label(ui, row.cutLeft(ui.em * 3.3, ui.em * 0.1), "Step"_t, ui.heading());
                    unitAndSpeed(ui, row);
                  },
                  true});
  rows.push_back({[&ui](Rect row) { transport(ui, row); }});
  rows.push_back({[&ui](Rect row) { scrubber(ui, row); }});
}

}  // namespace gridlens
