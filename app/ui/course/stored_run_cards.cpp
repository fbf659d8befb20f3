#include "app/base/text.h"
#include "app/device/program_run.h"
#include "app/ui/course/cards.h"
#include "app/ui/course/course.h"
#include "app/ui/lenses/cost_panel.h"
#include "app/ui/toolkit/code_view.h"
#include "app/ui/toolkit/column.h"
#include "app/view/cost/cost_view.h"
#include "app/view/lesson_comments.h"

namespace gridlens {
namespace {

// Null if none was clicked, or if the program has changed since.
const StoredFinding* chosenFinding(const Ui& ui, const StoredRun& run) {
  const auto found = std::ranges::find_if(run.findings, [&](const StoredFinding& finding) {
    return std::pair(finding.code, finding.lines) == ui.work.course.lesson->attempt.chosenFinding;
  });
  return ui.work.layout.concealed || found == run.findings.end() ? nullptr : &*found;
}

// The line to keep in view: the last, or else one of the chosen finding's, and a wrong one if it has any.
Count storedLineOfInterest(const StoredRun& run, const StoredFinding* chosen) {
  if (!chosen || chosen->lines.empty()) return std::ssize(run.source.lines());
  const auto wrong = std::ranges::find_first_of(chosen->lines, run.wrongLines);
  return wrong == chosen->lines.end() ? chosen->lines.front() : *wrong;
}

void drawProgramSource(Ui& ui, const StoredRun& run, Rect area) {
  const StoredFinding* chosen = chosenFinding(ui, run);
  CodeSheet sheet;
  for (CodeLine line : sourceListing(run.source, 1, INT32_MAX)) {
    line.text = withTranslatedComment(line.text, run.source.path, ui.language);
    CodeRow& row = sheet.emplace_back(codeRow(ui.palette, line));
    row.blamed = !ui.work.layout.concealed && run.wrongLines.contains(line.number);
    row.isCurrent = chosen && std::ranges::count(chosen->lines, line.number) > 0;
  }
  Rect body = ui.widgetRects["panel.stored-source"] = card(ui, area);
  label(ui, body.cutTop(ui.em * 1.85, ui.em * 0.2), run.source.name(), ui.heading());
  const auto rows = [&](Count first, Count end) { return CodeSheet(sheet.begin() + first, sheet.begin() + end); };
  const Count inView = storedLineOfInterest(run, chosen);
  drawCodeList(ui, "stored-source", body, {std::ssize(sheet), rows, run.source.name(), 0, inView - 1});
}

void drawProgramReport(Ui& ui, const StoredRun& run, Rect area) {
  Rect body = card(ui, area);
  Rect header = body.cutTop(ui.em * 1.85, ui.em * 0.2);
  leadingLabel(ui, header, "It prints"_t, ui.heading(), ui.em);
  if (ui.work.layout.concealed) return label(ui, header, "The answer is hidden."_t, ui.aside());
  fittedLabel(ui, header, trim(run.printed), {Font::codeBold, ui.em * 1.05, ui.palette.accent});
  Column column(ui, body);
  const StoredFinding* chosen = chosenFinding(ui, run);
  for (const StoredFinding& finding : run.findings) {
    const Color tone = finding.severity == Severity::fault ? ui.palette.bad : ui.palette.warning;
    column.addNote("finding." + nameOf(finding.code), tone, {}, finding.message.in(ui.language), [&, tone](Rect rect) {
      const bool isChosen = &finding == chosen;
      const ButtonState state = invisibleButton(ui, "finding." + std::to_string(&finding - run.findings.data()), rect);
      if (!isChosen) tooltip(ui, "Click to see the lines that it names."_t);
      if (isChosen || state.hovered)
        ui.canvas.stroke(rect.inset(1), isChosen ? ui.palette.selection : tone.faded(0.4), 2, ui.em * 0.45);
      if (!state.pressed) return;
      ui.work.course.lesson->attempt.chosenFinding =
          isChosen ? std::nullopt : std::optional(std::pair(finding.code, finding.lines));
      ui.redrawIn(0);
    });
  }
  column.draw("stored-report", false);
}

void drawStoredTimeline(Ui& ui, const StoredRun& stored, Rect area) {
  const auto run = std::make_shared<ProgramRun>(ProgramRun{.streams = stored.timeline});
  for (const StoredFinding& finding : stored.findings) {
    if (finding.code != FindingCode::streamRace) continue;
    Finding& race = run->findings.emplace_back(Finding{finding.code, "Two streams race"_t});
    for (const int line : finding.lines) race.places.push_back({stored.source.path.filename(), line});
  }
  const Rect body = card(ui, area);
  if (ui.work.result())
    drawCostView(ui, timelineView(), {*ui.work.result(), nullptr, {run}, ui.work.layout.times}, body);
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
  const StoredRun* run = shownRun(ui.work);
  if (!run) return false;
  const LessonStep& step = ui.work.course.lesson.value().step();
  if (std::ranges::count(step.views, timelineView().name) > 0) {
    if (!ui.work.layout.concealed)
      drawStoredTimeline(ui, *run, area.cutBottom(std::min(ui.em * 19, area.h * 0.5), gap));
    drawProgramSource(ui, *run, area);
    return true;
  }
  const double wanted = ui.em * (static_cast<double>(run->source.lines().size()) * 1.33 + 3.6);
  drawProgramSource(ui, *run, area.cutTop(std::min(wanted, area.h * 0.62), gap));
  drawProgramReport(ui, *run, area);
  return true;
}

}  // namespace gridlens
