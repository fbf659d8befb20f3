#include "app/checks/guess_notes.h"
#include "app/course/code_entries.h"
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
  std::optional<FindingCode> code;
};

Section sectionOf(const Ui& ui, const Finding& finding, bool canShow, const Phrase& more = {}) {
  const std::array tones{ui.palette.bad, ui.palette.warning, ui.palette.accent};
  return {finding.what, tones.at(static_cast<std::size_t>(finding.severity)),
          finding.where.then(finding.why).then(more), canShow ? &finding : nullptr, finding.code};
}

std::vector<Section> sectionsOf(const Ui& ui, const ProgramState& program) {
  const ProgramRun& run = *program.run;
  std::vector<Section> sections;
  for (const std::vector<Finding>* list : {&run.findings, &run.hints}) {
    for (const Finding& finding : *list) sections.push_back(sectionOf(ui, finding, program.canShow(finding)));
  }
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
  const auto isPlaced = [&](const Finding& each) { return firstPlaceOf(result, each).has_value(); };
  sections.reserve(analysis.findings.size());
  for (const Finding& finding : analysis.findings)
    sections.push_back(sectionOf(ui, finding, isPlaced(finding), guessesBehind(result.trace, finding)));
  if (sections.empty()) sections.push_back({cleanVerdict(result.trace, analysis), ui.palette.good, {}, {}});
  for (const Finding& hint : analysis.hints) sections.push_back(sectionOf(ui, hint, isPlaced(hint)));
  if (!luckWarning(analysis).empty())
    sections.push_back({"PASS only by luck"_t, ui.palette.bad, luckWarning(analysis), {}});
  if (const std::optional<Fix>& fix = ui.work.document.launches.fix; fix && canFix(ui.work))
    sections.push_back({"A fix that was tried"_t, ui.palette.good, fix->description, {}});
  return sections;
}

double heightOf(Ui& ui, const Section& section, double width) {
  const double buttons = ui.em * 2.1 * ((section.shows ? 1 : 0) + (section.code ? 1 : 0));
  return ui.em * 0.8 + std::max(buttons, paragraphHeight(ui.canvas, ui.say(section.title), ui.heading(), width) +
                                             paragraphHeight(ui.canvas, ui.say(section.text), ui.body(), width));
}

double heightOf(Ui& ui, const std::vector<Section>& sections, double width) {
  double height = 0;
  for (const Section& section : sections) height += heightOf(ui, section, width);
  return height;
}

void showExample(const Ui& ui, FindingCode code) {
  const CodeEntry entry = entryOf(code);
  const Phrase text = Phrase(entry.meaning.in(ui.language)).then("In this example, − is the mistake and + mends it."_t);
  ui.work.open(codeDialog(nameOf(code), text, entry.example));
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
    Rect rest = scroll.content;
    for (const Section& section : sections) {
      Rect row = rest.cutTop(heightOf(ui, section, width));
      Rect text = row.cutLeft(width);
      Rect side{row.right() - ui.em * 6.3, row.y + ui.em * 0.2, ui.em * 6, row.h};
      const std::string number = std::to_string(&section - sections.data());
      if (section.shows && button(ui, "finding." + number, side.cutTop(ui.em * 1.8, ui.em * 0.3), "Show me"_t)) {
        showsProgramAsItRan(ui.work) ? ui.work.document.program->show(ui.work, *section.shows)
                                     : showFinding(ui.work, *section.shows);
        finished = true;
      }
      if (section.code && button(ui, "example." + number, side.cutTop(ui.em * 1.8), "Example"_t, Emphasis::quiet))
        showExample(ui, *section.code);
      drawParagraph(ui.canvas, text, ui.say(section.title), {Font::bold, ui.em, section.tone});
      drawParagraph(ui.canvas, text, ui.say(section.text), ui.body());
    }
  }
};

}  // namespace

std::unique_ptr<Dialog> findingsDialog() { return std::make_unique<FindingsDialog>(); }

}  // namespace gridlens
