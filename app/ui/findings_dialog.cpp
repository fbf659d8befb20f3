#include "app/checks/guess_notes.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/widgets.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

constexpr double kWidth = 44;
constexpr double kButtonColumn = 8;

struct Section {
  Phrase title;
  Color tone;
  Phrase text;
  const Finding* shows = nullptr;
};

std::vector<Section> sectionsOf(const Ui& ui, const ProgramState& program) {
  const ProgramRun& run = *program.run;
  const auto ifKept = [&](const Finding& each) { return program.canShow(each) ? &each : nullptr; };
  std::vector<Section> sections;
  sections.reserve(run.findings.size());
  for (const Finding& finding : run.findings) {
    sections.push_back({finding.what, finding.isFault() ? ui.palette.bad : ui.palette.warning,
                        finding.where.then(finding.why), ifKept(finding)});
  }
  for (const Finding& hint : run.hints)
    sections.push_back({hint.what, ui.palette.accent, hint.where.then(hint.why), ifKept(hint)});
  if (!program.compilerWarnings.empty()) {
    sections.push_back({"The compiler's warnings"_t,
                        ui.palette.muted,
                        program.compilerWarnings.substr(0, program.compilerWarnings.find('\n', 4000)),
                        {}});
  }
  for (const Phrase& note : run.notes) sections.push_back({note, ui.palette.muted, {}, {}});
  if (sections.empty()) sections.push_back({"There are no findings."_t, ui.palette.muted, {}, {}});
  return sections;
}

std::vector<Section> sectionsOf(const Ui& ui) {
  if (showsProgramAsItRan(ui.work)) return sectionsOf(ui, *ui.work.document.program);
  if (!ui.work.result()) return {};
  const LaunchResult& result = *ui.work.result();
  const Analysis& analysis = result.analysis;
  std::vector<Section> sections;
  const auto ifPlaced = [&](const Finding& each) { return firstPlaceOf(result, each) ? &each : nullptr; };
  sections.reserve(analysis.findings.size());
  for (const Finding& finding : analysis.findings) {
    sections.push_back({finding.what, finding.isFault() ? ui.palette.bad : ui.palette.warning,
                        finding.where.then(finding.why).then(guessesBehind(result.trace, finding)), ifPlaced(finding)});
  }
  if (sections.empty()) sections.push_back({cleanVerdict(result.trace, analysis), ui.palette.good, {}, {}});
  for (const Finding& hint : analysis.hints) {
    sections.push_back({hint.what, ui.palette.accent, hint.where.then(hint.why), ifPlaced(hint)});
  }
  if (!luckWarning(analysis).empty())
    sections.push_back({"PASS only by luck"_t, ui.palette.bad, luckWarning(analysis), {}});
  if (const std::optional<Fix>& fix = ui.work.document.launches.fix; fix && canFix(ui.work))
    sections.push_back({"A fix that was tried"_t, ui.palette.good, fix->description, {}});
  return sections;
}

double heightOf(Ui& ui, const std::vector<Section>& sections, double width) {
  double height = 0;
  for (const Section& section : sections) {
    height += paragraphHeight(ui.canvas, ui.say(section.title), ui.heading(), width) +
              paragraphHeight(ui.canvas, ui.say(section.text), ui.body(), width) + ui.em * 0.8;
  }
  return height;
}

class FindingsDialog final : public Dialog {
  Phrase title() const override { return "Findings"_t; }

  Vec2 size(Ui& ui) const override {
    const double width = std::clamp(ImGui::GetIO().DisplaySize.x / ui.em - 3.6, kButtonColumn + 8, kWidth);
    return {kWidth, heightOf(ui, sectionsOf(ui), (width - kButtonColumn) * ui.em) / ui.em + 3.1};
  }

  void draw(Ui& ui, Rect body, bool /*appearing*/) override {
    if (dialogButtons(ui, *this, body, canFix(ui.work) ? "Fix it"_t : Phrase())) {
      applyFix(ui.work);
      finished = true;
    }
    const std::vector<Section> sections = sectionsOf(ui);
    const double width = body.w - kButtonColumn * ui.em;
    const ScrollArea scroll("findings", body, heightOf(ui, sections, width));
    Rect text{scroll.content.x, scroll.content.y, width, scroll.content.h};
    for (const Section& section : sections) {
      const Rect side{scroll.content.right() - ui.em * 6.3, text.y + ui.em * 0.2, ui.em * 6, ui.em * 1.8};
      if (section.shows && button(ui, "finding." + std::to_string(&section - sections.data()), side, "Show me"_t)) {
        showsProgramAsItRan(ui.work) ? ui.work.document.program->show(ui.work, *section.shows)
                                     : showFinding(ui.work, *section.shows);
        finished = true;
      }
      drawParagraph(ui.canvas, text, ui.say(section.title), {Font::bold, ui.em, section.tone});
      drawParagraph(ui.canvas, text, ui.say(section.text), ui.body());
      text.cutTop(ui.em * 0.8);
    }
  }
};

}  // namespace

std::unique_ptr<Dialog> findingsDialog() { return std::make_unique<FindingsDialog>(); }

}  // namespace gridlens
