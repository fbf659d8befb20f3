#include "app/base/text.h"
#include "app/ui/course/cards.h"
#include "app/ui/course/column.h"
#include "app/ui/course/course.h"
#include "app/ui/panels/code_view.h"

namespace gridlens {
namespace {

// Cuts its card off the top of `area`.
void drawProgramSource(Ui& ui, const StoredRun& run, Rect& area, double gap) {
  CodeSheet sheet;
  for (const CodeLine& line : sourceListing(run.source, 1, INT32_MAX)) {
    const auto names = [&](const StoredFinding& finding) { return std::ranges::count(finding.lines, line.number) > 0; };
    sheet.push_back(codeRow(ui.palette, line));
    sheet.back().blamed = !ui.work.concealed && std::ranges::any_of(run.findings, names);
  }
  const double wanted = ui.em * (static_cast<double>(sheet.size()) * 1.33 + 3.6);
  Rect body = ui.widgetRects["panel.stored-source"] = card(ui, area.cutTop(std::min(wanted, area.h * 0.62), gap));
  label(ui, body.cutTop(ui.em * 1.85, ui.em * 0.2), run.source.name(), ui.heading());
  const auto rows = [&](Count first, Count end) { return CodeSheet(sheet.begin() + first, sheet.begin() + end); };
  drawCodeList(ui, "stored-source", body, {std::ssize(sheet), rows, run.source.name(), 0, std::ssize(sheet) - 1});
}

void drawProgramReport(Ui& ui, const StoredRun& run, Rect area) {
  Rect body = card(ui, area);
  Rect header = body.cutTop(ui.em * 1.85, ui.em * 0.2);
  const Phrase title = "It prints"_t;
  label(ui, header.cutLeft(ui.canvas.widthOf(ui.say(title), ui.heading()) + 1, ui.em), title, ui.heading());
  if (ui.work.concealed) return label(ui, header, "The answer is hidden."_t, ui.aside());
  fittedLabel(ui, header, trim(run.printed), {Font::codeBold, ui.em * 1.05, ui.palette.accent});
  Column column(ui, body);
  for (const StoredFinding& finding : run.findings) {
    column.addNote("finding." + nameOf(finding.code),
                   finding.severity == Severity::fault ? ui.palette.bad : ui.palette.warning, {},
                   finding.message.in(ui.language));
  }
  column.draw("stored-report", false);
}

}  // namespace

Banner storedRunBanner(const Ui& ui, const StoredRun& run) {
  const auto count = [&](Severity severity) {
    return std::ranges::count(run.findings, severity, &StoredFinding::severity);
  };
  const std::array tones{ui.palette.bad, ui.palette.warning, ui.palette.good};
  return {tones.at(static_cast<std::size_t>(run.worst())),
          "{0} {0|fault|faults}, {1} {1|warning|warnings}."_t(count(Severity::fault), count(Severity::warning)),
          "This is a stored report of gridlens run. A lesson runs no host code."_t};
}

bool drawStoredRun(Ui& ui, Rect area, double gap) {
  const std::optional<StoredRun> run = shownRun(ui.work);
  if (!run) return false;
  drawProgramSource(ui, *run, area, gap);
  drawProgramReport(ui, *run, area);
  return true;
}

}  // namespace gridlens
