#include <cmath>
#include <utility>

#include "app/base/text.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/ui/widgets.h"
#include "app/view/code_sheet.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kCodeSize = 0.88;
constexpr double kRowHeight = 1.25;

void drawSpans(Ui& ui, Rect rect, const std::vector<CodeSpan>& spans) {
  for (std::size_t i = 0; i < spans.size() && rect.w > ui.em;) {
    CodeSpan run = spans[i];
    for (++i; i < spans.size() && spans[i].color == run.color && spans[i].bold == run.bold; ++i)
      run.text += spans[i].text;
    const TextStyle style{run.bold ? Font::codeBold : Font::code, ui.em * kCodeSize, run.color};
    const std::string text = elided(ui.canvas, run.text, style, rect.w);
    ui.canvas.text(rect.leftMiddle(), text, style);
    if (text != run.text) return;
    rect.cutLeft(ui.canvas.widthOf(text, style));
  }
}

void drawRow(Ui& ui, const CodeRow& row, Rect rect) {
  const TextStyle style{Font::code, ui.em * kCodeSize, {}};
  if (!row.values.empty()) {
    const double wanted = ui.canvas.widthOf(plainText(row.values), style) + ui.em;
    const double free = rect.w - ui.canvas.widthOf(plainText(row.code), style) - ui.em * 1.5;
    const Rect values = rect.cutRight(std::min(std::max(wanted, rect.w * 0.4), std::max(free, rect.w * 0.4)));
    ui.canvas.fill(values, ui.palette.valuesBack);
    drawSpans(ui, values.inset({ui.em * 0.5, 0, 0, 0}), row.values);
  }
  if (row.blamed) {
    ui.canvas.fill(rect, ui.palette.bad.faded(0.13));
    ui.canvas.fill({rect.x, rect.y, ui.em * 0.2, rect.h}, ui.palette.bad);
  }
  drawSpans(ui, rect.inset({ui.em * 0.3, 0, 0, 0}), row.code);
}

// A list that scrolls and asks only for the rows in view. It moves when `wanted`, a row of `subject`, changes.
void drawRows(Ui& ui, const std::string& id, Rect body, Count count, std::pair<const void*, Count> wanted,
              const std::function<CodeSheet(Count first, Count end)>& rows) {
  const double height = std::round(ui.em * kRowHeight);
  const double inView = std::floor(body.h / height);
  body.h = inView * height;
  const ScrollArea scroll(id, body, height * static_cast<double>(count));
  const double top = ImGui::GetScrollY() / height;
  const auto row = static_cast<double>(wanted.second);
  // Kept with the list's scroll position, so that the user may scroll away until one of the two changes.
  ImGuiStorage& kept = *ImGui::GetStateStorage();
  const bool newSubject =
      std::exchange(*kept.GetVoidPtrRef(ImGui::GetID("subject")), const_cast<void*>(wanted.first)) != wanted.first;
  const bool newRow = std::exchange(*kept.GetIntRef(ImGui::GetID("row")), static_cast<int>(row)) != wanted.second;
  if (newSubject || (newRow && (row < top || row > top + inView - 1))) {
    ImGui::SetScrollY(static_cast<float>(std::max(0.0, row - inView + 2) * height));
  }
  auto number = static_cast<Count>(top);
  for (const CodeRow& shown : rows(number, std::min(count, static_cast<Count>(std::ceil(top + inView))))) {
    drawRow(ui, shown,
            {scroll.content.x, scroll.content.y + height * static_cast<double>(number++), scroll.content.w, height});
  }
}

// The line of the selected thread's first fault or else last access; without one, a finding's or the kernel's end.
int lineOfInterest(const DrawContext& context) {
  const KernelLaunch& run = *context.trace().kernel;
  const std::span<const ptx::Access> accesses =
      context.thread() ? context.focus->accesses : std::span<const ptx::Access>();
  if (!accesses.empty() && context.thread()->record.state() == ThreadState::outOfBounds) {
    const auto fault = std::ranges::find_if(accesses, [](const ptx::Access& access) { return !access.performed; });
    if (fault != accesses.end()) return static_cast<int>(fault->line);
  }
  if (!accesses.empty()) return static_cast<int>(accesses.back().line);
  const std::vector<Finding>& findings = context.result.analysis.findings;
  return findings.empty() || findings.front().line == 0 ? run.signature->place.line + 6 : findings.front().line;
}

void drawDiagnostics(Ui& ui, Rect body, const KernelError& error) {
  const int file = error.diagnostics.front().place.file;
  const SourceFile& source = error.program->sources[file];
  label(ui, body.cutTop(ui.em * 1.85, ui.em * 0.2), "{0}: mend it and save, and it runs again"_t(source.name()),
        ui.heading());
  CodeSheet sheet;
  Count firstError = 0;
  const auto addMessage = [&](const std::string& text) {
    for (const std::string& part :
         wrapped(ui.canvas, text, {Font::codeBold, ui.em * kCodeSize, {}}, body.w - ui.em * 5)) {
      sheet.push_back({{{"    " + part, ui.palette.bad, true}}, {}});
    }
  };
  int line = 0;
  for (const CodeLine& code : sourceListing(source, 1, INT32_MAX)) {
    ++line;
    sheet.push_back(codeRow(ui.palette, code));
    const std::size_t row = sheet.size() - 1;
    for (const Diagnostic& diagnostic : error.diagnostics) {
      if (diagnostic.place != SourcePlace{file, line}) continue;
      sheet[row].blamed = true;
      addMessage(ui.say(diagnostic.message));
      if (firstError == 0) firstError = std::ssize(sheet);
    }
  }
  for (const Diagnostic& diagnostic : error.diagnostics) {
    if (diagnostic.place.file == file && diagnostic.place.line > 0 && diagnostic.place.line <= line) continue;
    addMessage(error.program->placeText(diagnostic.place) + ": " + ui.say(diagnostic.message));
  }
  drawRows(
      ui, "errors", body, std::ssize(sheet), {error.program.get(), firstError > 0 ? firstError + 4 : std::ssize(sheet)},
      [&](Count first, Count end) { return CodeSheet(sheet.begin() + std::min(first, end), sheet.begin() + end); });
}

void drawEntries(Ui& ui, Rect body, const KernelProgram& program) {
  body.cutTop(ui.em * 0.5);
  ScrollArea scroll("entries", body, ui.em * 2.3 * static_cast<double>(program.matching("").size()));
  for (const Signature& kernel : program.kernels) {
    if (kernel.fromLibrary) continue;
    Rect row = scroll.content.cutTop(ui.em * 2, ui.em * 0.3);
    if (row.intersection(body).empty()) continue;
    if (button(ui, "kernel." + kernel.symbol, row.cutLeft(ui.em * 16, ui.em), excerpt(kernel.name, 28))) {
      chooseEntry(ui.work, program.entryOf(kernel));
    }
    std::vector<std::string> parameters;
    parameters.reserve(kernel.parameters.size());
    for (const Parameter& parameter : kernel.parameters)
      parameters.push_back(parameter.declaredType + " " + parameter.name);
    label(ui, row, join(parameters, ", "), {Font::code, ui.em * kCodeSize, ui.palette.muted});
  }
}

}  // namespace

void drawSourcePanel(Ui& ui, Rect body) {
  const DrawContext context = ui.context();
  const KernelLaunch& run = *context.trace().kernel;
  const Count lines = std::ssize(run.source().lines());
  drawRows(ui, "source", body, lines, {run.signature, lineOfInterest(context) - 1}, [&](Count first, Count end) {
    return sheetOf(context, sourceListing(run.source(), static_cast<int>(first + 1), static_cast<int>(end)));
  });
}

bool hasPrinted(Workspace& work) {
  return work.result() && work.result()->trace.kernel && !work.result()->trace.kernel->result.printed.empty();
}

void drawPrintedPanel(Ui& ui, Rect header, Rect body) {
  const ptx::Result& result = ui.work.result()->trace.kernel->result;
  label(ui, header,
        result.printedIsCut ? "Block after block, and cut short"_t : "Block after block; a GPU keeps no order"_t,
        ui.aside().aligned(Align::right));
  const std::vector<std::string_view> lines = split(trim(result.printed), '\n');
  drawRows(ui, "printed", body, std::ssize(lines), {&result, 0}, [&](Count first, Count end) {
    CodeSheet sheet;
    for (Count i = first; i < end; ++i)
      sheet.push_back({{{excerpt(replaceAll(lines[i], "\t", "    "), 300), ui.palette.text}}, {}});
    return sheet;
  });
}

Phrase kernelProblem(const Workspace& work) {
  const std::optional<KernelError> error = kernelError(work);
  if (!error) return {};
  const KernelProgram& program = *error->program;
  if (!error->diagnostics.empty()) return "{0} does not compile"_t(program.sources.front().name());
  if (program.matching("").empty() || program.matching(work.scene().kernel.entry).size() == 1) return {};
  return "Choose a kernel of {0}"_t(program.sources.front().name());
}

bool drawKernelProblem(Ui& ui, Rect area) {
  const std::optional<KernelError> error = kernelError(ui.work);
  if (!error || kernelProblem(ui.work).empty()) return false;
  if (error->diagnostics.empty()) {
    drawEntries(ui, card(ui, area), *error->program);
  } else {
    drawDiagnostics(ui, card(ui, area), *error);
  }
  return true;
}

}  // namespace gridlens
