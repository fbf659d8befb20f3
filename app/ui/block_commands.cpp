#include "app/ui/command_table.h"
#include "app/ui/state/offered_views.h"
#include "app/view/block/block_view.h"
#include "app/view/block_subject.h"

namespace gridlens {
namespace {

DrawContext contextNow(Workspace& work) { return work.contextOf(*work.result(), 1); }

void stepBlockView(Workspace& work, Count by) {
  const BlockView& view = *openBlockView(work);
  const DrawContext context = contextNow(work);
  const BlockSteps steps = view.steps(context);
  if (steps.count > 0)
    work.selection.inside = view.positionOf(context, std::clamp<Count>(steps.current + by, 0, steps.count - 1));
}

bool canStepLines(Workspace& work) {
  return work.result() && work.result()->inside.canReplay() && !work.layout.concealed;
}

// The thread must stay selected while the pointer is on the buttons.
void stepLine(Workspace& work, Count by) {
  const Subject subject(contextNow(work));
  if (!work.selection.pinned.target) work.select(Target::thread(subject.thread), false);
  work.selection.inside = afterLineStep(contextNow(work), by);
}

}  // namespace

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
