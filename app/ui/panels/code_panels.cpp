#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/panels/panels.h"
#include "app/view/code_sheet.h"
#include "app/view/focus_text.h"

namespace gridlens {
namespace {

constexpr double kCodeSize = 1.0;

void drawWithThread(Ui& ui, const CodeSheet& sheet, Rect header, Rect body) {
  const DrawContext context = ui.context();
  const Phrase hint = context.focus ? "No thread is here"_t : "Point at a cell to see its thread's numbers"_t;
  if (!context.concealed) {
    label(ui, header, context.thread() ? threadSummary(context.trace(), *context.thread()) : hint,
          ui.aside().aligned(Align::right));
  }
  if (sheet.empty()) return drawSourcePanel(ui, body);
  drawSheet(ui.canvas, context, sheet, body, ui.em * kCodeSize);
}

}  // namespace

double lowerCardHeight(Ui& ui) {
  if (ui.context().trace().kernel) return std::max(ui.em * 14.5, ImGui::GetIO().DisplaySize.y * 0.3);
  return sheetSize(ui.canvas, kernelSheet(ui.context()), ui.em * kCodeSize).y + ui.em * 3;
}

void drawKernelPanel(Ui& ui, Rect header, Rect body) {
  // A user's file may be long, so it scrolls where a sheet would shrink.
  drawWithThread(ui, ui.context().trace().kernel ? CodeSheet() : kernelSheet(ui.context()), header, body);
}

void drawFlatIdPanel(Ui& ui, Rect header, Rect body) {
  label(ui, body.cutBottom(ui.em * 1.5), "The flat id numbers the threads. It is not the index of a pixel."_t,
        ui.aside());
  drawWithThread(ui, flatIdSheet(ui.context()), header, body);
}

void drawHostPanel(Ui& ui, Rect header, Rect body) {
  label(ui, header, "What the CPU does to launch the kernel"_t, ui.aside().aligned(Align::right));
  drawSheet(ui.canvas, ui.context(), hostSheet(ui.context()), body, ui.em * kCodeSize);
}

void drawSelectionPanel(Ui& ui, Rect header, Rect body) {
  const DrawContext context = ui.context();
  if (!context.focus || context.concealed) {
    return label(ui, body.cutTop(ui.em * 2),
                 context.concealed ? "The answer is hidden."_t : "Click a cell to list its threads."_t, ui.aside());
  }
  const Focus& focus = *context.focus;
  label(ui, header, placeName(context.result, focus), ui.body().aligned(Align::right));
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
    label(ui, row.inset(ui.em * 0.5, 0), line.text, style);
  }
}

}  // namespace gridlens
