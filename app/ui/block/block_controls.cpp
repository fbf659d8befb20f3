#include <cmath>
#include "app/model/warps.h"
#include "app/ui/block/block_ui.h"
#include "app/ui/slider.h"
#include "app/view/block/subject.h"

namespace gridlens {
namespace {

DrawContext contextNow(Workspace& work) { return work.contextOf(*work.result(), 1); }

void stepBlockView(Workspace& work, Count by) {
  const BlockView& view = *openBlockView(work);
  const DrawContext context = contextNow(work);
  const BlockSteps steps = view.steps(context);
  if (steps.count > 0)
    work.inside = view.positionOf(context, std::clamp<Count>(steps.current + by, 0, steps.count - 1));
}

bool canStepLines(Workspace& work) { return work.result() && work.result()->inside.canReplay() && !work.concealed; }

// The thread must stay selected while the pointer is on the buttons.
void stepLine(Workspace& work, Count by) {
  const Subject subject(contextNow(work));
  if (!work.selection.pinned.target) work.select(Target::thread(subject.thread), false);
  work.inside = afterLineStep(contextNow(work), by);
}

Rect arrowRect(const Ui& ui, Rect rect) { return rect.inset(0, std::max(0.0, rect.h - ui.em * 1.55) / 2); }

// "‹ block (1, 0) ›". Cuts it off the left of `row`, and gives the step that was asked for.
Count chooser(Ui& ui, const std::string& id, Rect& row, const Phrase& name, Count current, Count count) {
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

void drawSubjectChoosers(Ui& ui, const BlockView& view, Rect& row) {
  const DrawContext context = ui.context();
  const Trace& trace = context.trace();
  const Subject subject(context);
  const Count blocks = chooser(ui, "inside.block", row, subject.blockName(), subject.block, volume(trace.grid));
  if (blocks != 0) ui.work.select(Target::thread(subject.thread + blocks * trace.threadsPerBlock()), false);
  if (&view == &sharedView()) return;
  const Count warps = chooser(ui, "inside.warp", row, "warp {0}"_t(subject.warp), subject.warp, warpsPerBlock(trace));
  const Count inBlock = std::min(subject.inBlock + warps * kWarpSize, trace.threadsPerBlock() - 1);
  if (warps != 0) ui.work.select(Target::thread(subject.idOf(inBlock)), false);
}

}  // namespace

void drawBlockSteps(Ui& ui, const BlockView& view, Rect row) {
  Workspace& work = ui.work;
  drawSubjectChoosers(ui, view, row);
  const DrawContext context = ui.context();
  row.cutLeft(ui.em * 0.5);
  if (&view == &sharedView() && canStack(context)) {
    bool stacked = isStacked(context);
    const Rect box = row.cutRight(ui.canvas.widthOf(ui.say("stack"_t), ui.body()) + ui.em * 1.8, ui.em * 0.6);
    if (checkbox(ui, "inside.stack", box, "stack"_t, stacked)) work.inside.stacked = stacked;
    tooltip(ui, "Show each phase below the one before."_t);
  }
  const BlockSteps steps = view.steps(context);
  if (steps.count <= 1 || work.concealed) return;
  commandButton(ui, "inside-back", arrowRect(ui, row.cutLeft(ui.em * 2, ui.em * 0.25)), "‹");
  commandButton(ui, "inside-next", arrowRect(ui, row.cutLeft(buttonWidth(ui, "step"_t), ui.em * 0.6)), "step"_t,
                Emphasis::primary);
  fittedLabel(ui, row.cutLeft(std::min(row.w, ui.em * 9.5)), steps.label, ui.body());
  row.w = std::min(row.w, ui.em * 22);
  Count step = std::max<Count>(steps.current, 0);
  if (row.w > ui.em * 4 && slider(ui, "inside.step", row, step, {0, steps.count - 1, steps.count - 1, true}))
    work.inside = view.positionOf(context, step);
}

void drawLineSteps(Ui& ui, Rect& header) {
  if (!canStepLines(ui.work) || header.w < ui.em * 8) return;
  const Phrase next = "next line"_t;
  commandButton(ui, "line-next", arrowRect(ui, header.cutRight(buttonWidth(ui, next), ui.em * 0.25)), next);
  commandButton(ui, "line-back", arrowRect(ui, header.cutRight(ui.em * 2, ui.em * 0.8)), "‹");
}

std::vector<WindowCommand> blockCommands() {
  const auto stepper = [](const char* id, const Phrase& name, ImGuiKeyChord key, Count by) {
    const bool byLine = (key & ImGuiMod_Shift) != 0;
    return WindowCommand{
        .id = id,
        .menu = Menu::step,
        .label = name,
        .keys = {key},
        .run = [=](Workspace& work) { (byLine ? stepLine : stepBlockView)(work, by); },
        .enabled = [=](Workspace& work) { return canStepLines(work) && (byLine || openBlockView(work)); },
        .repeats = true,
        .startsGroup = !byLine && by < 0};
  };
  return {stepper("inside-back", "Back inside the block"_t, ImGuiKey_LeftBracket, -1),
          stepper("inside-next", "Forward inside the block"_t, ImGuiKey_RightBracket, 1),
          stepper("line-back", "The thread's previous line"_t, ImGuiMod_Shift | ImGuiKey_LeftBracket, -1),
          stepper("line-next", "The thread's next line"_t, ImGuiMod_Shift | ImGuiKey_RightBracket, 1)};
}

}  // namespace gridlens
