#include <cmath>
#include "app/model/warps.h"
#include "app/ui/panels/panels.h"
#include "app/ui/toolkit/slider.h"
#include "app/view/block/block_view.h"
#include "app/view/block_subject.h"

namespace gridlens {
namespace {

Rect arrowRect(const UiKit& ui, Rect rect) { return rect.inset(0, std::max(0.0, rect.h - ui.em * 1.55) / 2); }

// "‹ block (1, 0) ›". Cuts it off the left of `row`, and gives the step that was asked for.
Count chooser(UiKit& ui, const std::string& id, Rect& row, const Phrase& name, Count current, Count count) {
  if (count <= 1) return 0;
  const auto arrow = [&](const char* sign, Count by) {
    const bool exists = current + by >= 0 && current + by < count;
    const Rect rect = arrowRect(ui, row.cutLeft(ui.em * 1.3));
    return button(ui, id + (by < 0 ? ".back" : ".next"), rect, sign, Emphasis::quiet, exists) ? by : 0;
  };
  const Count back = arrow("‹", -1);
  const double width = std::ceil(ui.canvas.widthOf(ui.say(name), ui.body()) / ui.em + 0.3) * ui.em;
  label(ui, row.cutLeft(width), name, ui.body().aligned(Align::centre));
  const Count next = arrow("›", 1);
  row.cutLeft(ui.em * 0.5);
  return back + next;
}

void drawSubjectChoosers(const PanelScope& scope, const BlockView& view, Rect& row) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  const Trace& trace = context.trace();
  const Subject subject(context);
  const Count blocks = chooser(ui, "inside.block", row, subject.blockName(), subject.block, volume(trace.grid));
  if (blocks != 0) scope.select(Target::thread(subject.thread + blocks * trace.threadsPerBlock()));
  if (&view == &sharedView()) return;
  const Count warps = chooser(ui, "inside.warp", row, "warp {0}"_t(subject.warp), subject.warp, warpsPerBlock(trace));
  const Count inBlock = std::min(subject.inBlock + warps * kWarpSize, trace.threadsPerBlock() - 1);
  if (warps != 0) scope.select(Target::thread(subject.idOf(inBlock)));
}

}  // namespace

void drawBlockSteps(const PanelScope& scope, const BlockView& view, Rect row) {
  UiKit& ui = scope.ui;
  drawSubjectChoosers(scope, view, row);
  const DrawContext& context = scope.context;
  row.cutLeft(ui.em * 0.5);
  if (&view == &sharedView() && canStack(context)) {
    bool stacked = isStacked(context);
    const Rect box = row.cutRight(ui.canvas.widthOf(ui.say("stack"_t), ui.body()) + ui.em * 1.8, ui.em * 0.6);
    if (checkbox(ui, "inside.stack", box, "stack"_t, stacked)) scope.selection.inside.stacked = stacked;
    tooltip(ui, "Show each phase below the one before."_t);
  }
  const BlockSteps steps = view.steps(context);
  if (steps.count <= 1 || scope.layout.concealed) return;
  commandButton(ui, "inside-back", arrowRect(ui, row.cutLeft(ui.em * 2, ui.em * 0.25)), "‹");
  commandButton(ui, "inside-next", arrowRect(ui, row.cutLeft(buttonWidth(ui, "step"_t), ui.em * 0.6)), "step"_t,
                Emphasis::primary);
  fittedLabel(ui, row.cutLeft(std::min(row.w, ui.em * 9.5)), steps.label, ui.body());
  row.w = std::min(row.w, ui.em * 22);
  Count step = std::max<Count>(steps.current, 0);
  if (row.w > ui.em * 4 && slider(ui, "inside.step", row, step, {0, steps.count - 1, steps.count - 1, true}))
    scope.selection.inside = view.positionOf(context, step);
}

}  // namespace gridlens
