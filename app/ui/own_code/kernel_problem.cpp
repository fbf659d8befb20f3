#include "app/base/text.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/toolkit/code_view.h"

namespace gridlens {
namespace {

void drawDiagnostics(Ui& ui, Rect body, const KernelError& error) {
  const int file = error.diagnostics.front().place.file;
  const SourceFile& source = error.program->sources[file];
  const Phrase heading = ui.work.page ? "{0}: mend it and press Run"_t : "{0}: mend it and save, and it runs again"_t;
  label(ui, body.cutTop(ui.em * 1.85, ui.em * 0.2), heading(source.name()), ui.heading());
  CodeSheet sheet;
  Count firstError = 0;
  const auto addMessage = [&](const std::string& text) {
    for (const std::string_view part : split(text, '\n'))
      sheet.push_back({{{"    " + std::string(part), ui.palette.bad, true}}, {}});
  };
  int line = 0;
  for (const CodeLine& code : sourceListing(source, 1, INT32_MAX)) {
    ++line;
    sheet.push_back(codeRow(ui.palette, code));
    const std::size_t row = sheet.size() - 1;
    for (const Diagnostic& diagnostic : error.diagnostics) {
      if (diagnostic.place != SourcePlace{file, line}) continue;
      sheet[row].blamed = true;
      addMessage(diagnostic.message);
      if (firstError == 0) firstError = std::ssize(sheet);
    }
  }
  for (const Diagnostic& diagnostic : error.diagnostics) {
    if (diagnostic.place.file == file && diagnostic.place.line > 0 && diagnostic.place.line <= line) continue;
    addMessage(error.program->placeText(diagnostic.place) + ": " + diagnostic.message);
  }
  const auto rows = [&](Count first, Count end) { return CodeSheet(sheet.begin() + first, sheet.begin() + end); };
  drawCodeList(
      ui, "errors", body,
      {std::ssize(sheet), rows, ui.say(error.message()), 0, firstError > 0 ? firstError + 2 : std::ssize(sheet)});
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
    label(ui, row, join(parameters, ", "), {Font::code, ui.em * 0.88, ui.palette.muted});
  }
}

}  // namespace

Phrase kernelProblem(const Workspace& work) {
  const std::optional<KernelError> error = kernelError(work);
  if (!error) return {};
  const KernelProgram& program = *error->program;
  if (!error->diagnostics.empty()) return "{0} does not compile"_t(program.sources.front().name());
  if (program.matching("").empty() || program.matching(work.scene().entry()).size() == 1) return {};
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
