#include "app/base/text.h"
#include "app/model/kernel/launch.h"
#include "app/ui/panels/panels.h"
#include "app/ui/toolkit/code_view.h"
#include "app/view/focus_text.h"
#include "app/view/line_notes.h"

namespace gridlens {
namespace {

// At the right of the tabs, or else on a line of its own if the code can spare one.
void drawNote(UiKit& ui, const Phrase& note, Rect header, Rect& body) {
  const bool inHeader = header.w >= ui.em * 22 || ui.canvas.widthOf(ui.say(note), ui.aside()) < header.w;
  if (!inHeader && body.h < ui.em * 11) return;
  const Rect line = inHeader ? header : body.cutTop(ui.em * 1.35);
  fittedLabel(ui, line, note, ui.aside().aligned(inHeader ? Align::right : Align::left));
}

Phrase threadNote(const DrawContext& context) {
  if (context.concealed) return "The answer is hidden."_t;
  if (context.thread()) return threadSummary(context.trace(), *context.thread());
  return context.focus ? "No thread is here"_t : "Point at a cell to see its thread's numbers"_t;
}

// The buttons that take the selected thread from line to line. Cuts them off the right of `header`.
void drawLineSteps(UiKit& ui, Rect& header) {
  if (!ui.window.isEnabled("line-next") || header.w < ui.em * 8) return;
  const Phrase next = "next line"_t;
  const double margin = std::max(0.0, header.h - ui.em * 1.55) / 2;
  commandButton(ui, "line-next", header.cutRight(buttonWidth(ui, next), ui.em * 0.25).inset(0, margin), next);
  commandButton(ui, "line-back", header.cutRight(ui.em * 2, ui.em * 0.8).inset(0, margin), "‹");
}

// The line that the user has stepped to, or that of the selected thread's first fault or else last access. Without a
// thread, a finding's or the kernel's first.
int lineOfInterest(const DrawContext& context) {
  if (const int current = lineNotes(context).currentLine; current > 0) return current;
  if (context.mistake) return context.mistake->line;
  const KernelLaunch& run = *context.trace().kernel;
  const std::span<const ptx::Access> accesses =
      context.thread() ? context.focus->accesses : std::span<const ptx::Access>();
  if (!accesses.empty() && context.thread()->record.state() == ThreadState::outOfBounds) {
    const auto fault = std::ranges::find_if(accesses, [](const ptx::Access& access) { return !access.performed; });
    if (fault != accesses.end()) return static_cast<int>(fault->line);
  }
  if (!accesses.empty()) return static_cast<int>(accesses.back().line);
  const std::vector<Finding>& findings = context.result.analysis.findings;
  return findings.empty() || findings.front().lines().empty() ? run.signature->place.line : findings.front().line();
}

void drawSourcePanel(const PanelScope& scope, Rect body) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
  const KernelLaunch& run = *context.trace().kernel;
  const Count lines = std::ssize(run.source().lines());
  const auto rows = [&](Count first, Count end) {
    return sheetOf(context, sourceListing(run.source(), static_cast<int>(first + 1), static_cast<int>(end)));
  };
  drawCodeList(
      ui, "source", body,
      {lines, rows, run.signature->symbol, std::max(run.signature->place.line - 1, 0), lineOfInterest(context) - 1});
}

}  // namespace

void drawKernelPanel(const PanelScope& scope, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  drawLineSteps(ui, header);
  drawNote(ui, threadNote(scope.context), header, body);
  if (scope.context.trace().kernel) return drawSourcePanel(scope, body);
  drawCodeSheet(ui, "kernel", body, kernelSheet(scope.context));
}

void drawFlatIdPanel(const PanelScope& scope, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  if (body.h > ui.em * 6)
    fittedLabel(ui, body.cutBottom(ui.em * 1.5), "The flat id numbers the threads. It is not the index of a pixel."_t,
                ui.aside());
  drawNote(ui, threadNote(scope.context), header, body);
  drawCodeSheet(ui, "flat-id", body, flatIdSheet(scope.context));
}

void drawHostPanel(const PanelScope& scope, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  drawNote(ui, "What the CPU does to launch the kernel"_t, header, body);
  drawCodeSheet(ui, "host", body, hostSheet(scope.context));
}

void drawSelectionPanel(const PanelScope& scope, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  const DrawContext& context = scope.context;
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
      if (state.pressed) scope.selection.pinned.target = Target{focus.target.kind, focus.target.at, *line.choice};
    } else {
      style.color = ui.palette.muted;
    }
    fittedLabel(ui, row.inset(ui.em * 0.5, 0), line.text, style);
  }
}

void drawPrintedPanel(const PanelScope& scope, Rect header, Rect body) {
  UiKit& ui = scope.ui;
  const ptx::Result& result = scope.context.trace().kernel->result;
  label(ui, header,
        result.printedIsCut ? "Block after block, and cut short"_t : "Block after block; a GPU keeps no order"_t,
        ui.aside().aligned(Align::right));
  const std::vector<std::string_view> lines = split(trim(result.printed), '\n');
  const auto rows = [&](Count first, Count end) {
    CodeSheet sheet;
    for (Count i = first; i < end; ++i)
      sheet.push_back({{{excerpt(replaceAll(lines[i], "\t", "    "), 2000), ui.palette.text}}, {}});
    return sheet;
  };
  drawCodeList(ui, "printed", body, {std::ssize(lines), rows, std::to_string(scope.context.result.serial)});
}

}  // namespace gridlens
