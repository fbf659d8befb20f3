#include "app/ui/block/block_ui.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/panels/code_view.h"
#include "app/ui/panels/panels.h"
#include "app/view/focus_text.h"

namespace gridlens {
namespace {

// At the right of the tabs, or else on a line of its own.
void drawNote(Ui& ui, const Phrase& note, Rect header, Rect& body) {
  const bool inHeader = header.w >= ui.em * 22;
  const Rect line = inHeader ? header : body.cutTop(ui.em * 1.35);
  fittedLabel(ui, line, note, ui.aside().aligned(inHeader ? Align::right : Align::left));
}

void drawThreadNote(Ui& ui, Rect header, Rect& body) {
  if (!ui.work.presentsCards()) drawNote(ui, threadNote(ui.context()), header, body);
}

}  // namespace

Phrase threadNote(const DrawContext& context) {
  if (context.concealed) return "The answer is hidden."_t;
  if (context.thread()) return threadSummary(context.trace(), *context.thread());
  return context.focus ? "No thread is here"_t : "Point at a cell to see its thread's numbers"_t;
}

double lowerCardHeight(Ui& ui) {
  const double share = ui.work.course.lesson ? 0.34 : 0.3;  // a lesson speaks of its kernel's lines
  if (ui.context().trace().kernel) return std::max(ui.em * 14.5, ImGui::GetIO().DisplaySize.y * share);
  return (static_cast<double>(kernelSheet(ui.context()).size()) * 1.42 + 3) * ui.em;
}

void drawKernelPanel(Ui& ui, Rect header, Rect body) {
  drawLineSteps(ui, header);
  drawThreadNote(ui, header, body);
  if (ui.context().trace().kernel) return drawSourcePanel(ui, body);
  drawCodeSheet(ui, "kernel", body, kernelSheet(ui.context()));
}

void drawFlatIdPanel(Ui& ui, Rect header, Rect body) {
  fittedLabel(ui, body.cutBottom(ui.em * 1.5), "The flat id numbers the threads. It is not the index of a pixel."_t,
              ui.aside());
  drawThreadNote(ui, header, body);
  drawCodeSheet(ui, "flat-id", body, flatIdSheet(ui.context()));
}

void drawHostPanel(Ui& ui, Rect header, Rect body) {
  drawNote(ui, "What the CPU does to launch the kernel"_t, header, body);
  drawCodeSheet(ui, "host", body, hostSheet(ui.context()));
}

void drawSelectionPanel(Ui& ui, Rect header, Rect body) {
  const DrawContext context = ui.context();
  if (!context.focus || context.concealed) {
    return label(ui, body.cutTop(ui.em * 2),
                 context.concealed ? "The answer is hidden."_t : "Click a cell to list its threads."_t, ui.aside());
  }
  const Focus& focus = *context.focus;
  drawNote(ui, placeName(context.result, focus), header, body);
  const std::vector<FocusLine> lines = explain(context.result, focus, INT64_MAX);
  const double height = ui.em * 1.5;
  ScrollArea scroll("selection", body, height * static_cast<double>(lines.size()));
  for (const FocusLine& line : lines) {
    const Rect row = scroll.content.cutTop(height);
    if (row.intersection(body.inset(0, -height)).empty()) continue;
    TextStyle style = ui.body();
    if (line.choice) {
      const ButtonState state = invisibleButton(ui, "choice." + std::to_string(*line.choice), row);
      const bool current = *line.choice == focus.target.which % std::max<Count>(focus.choices(), 1);
      if (current || state.hovered)
        ui.canvas.fill(row, current ? ui.palette.valuesBack : ui.palette.field, ui.em * 0.3);
      if (state.pressed) ui.work.selection.pinned.target = Target{focus.target.kind, focus.target.at, *line.choice};
    } else {
      style.color = ui.palette.muted;
    }
    fittedLabel(ui, row.inset(ui.em * 0.5, 0), line.text, style);
  }
}

}  // namespace gridlens
