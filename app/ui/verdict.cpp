#include "app/base/text.h"
#include "app/ui/actions.h"
#include "app/ui/bars.h"
#include "app/ui/commands.h"
#include "app/ui/kernel/kernel_ui.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// Quick launches come and go without a flicker of "Launching".
constexpr double kPatienceSeconds = 0.4;

struct Banner {
  Color tone;
  Phrase title;
  Phrase detail;
  Phrase status;
  Phrase subStatus;
  std::vector<std::pair<std::string, Phrase>> buttons;  // commands and their labels; the first leads
};

bool isNarrow(const Ui& ui, double width) { return width < ui.em * 58; }

Banner playbackBanner(const Ui& ui) {
  const Playback& playback = ui.work.playback;
  const Trace& trace = ui.work.result()->trace;
  const std::array<Phrase, 3> titles{"Thread {0} of {1}"_t, "Warp {0} of {1}"_t, "Block {0} of {1}"_t};
  const Phrase title = titles.at(static_cast<std::size_t>(playback.unit))(grouped(playback.stepsDone(trace)),
                                                                          grouped(playback.steps(trace)));
  return {ui.palette.accent, title, orderCaveat(), {}, {}, {{"finish", "To the end"_t}}};
}

Banner resultBanner(const Ui& ui) {
  const Trace& trace = ui.work.result()->trace;
  const Analysis& analysis = ui.work.result()->analysis;
  Banner banner{ui.palette.good, cleanVerdict(trace, analysis)};
  banner.status = (trace.refusal ? "launch refused · {0}"_t : "launch accepted · {0}"_t)(headline(trace, analysis));
  banner.subStatus = luckWarning(analysis).empty() ? Phrase(mismatchLine(trace, analysis)) : "PASS only by luck"_t;
  if (analysis.findings.empty()) {
    banner.detail = "{0} {0|block|blocks} × {1} {1|thread|threads} = {2} launched for {3} {3|pixel|pixels}."_t(
        grouped(volume(trace.grid)), trace.threadsPerBlock(), grouped(trace.threads), grouped(analysis.coverage.total));
    if (trace.tally.idle.count > 0)
      banner.detail = banner.detail.then("{0} {0|has|have} nothing to do."_t(grouped(trace.tally.idle.count)));
    if (trace.kernel) banner.detail = banner.detail.then("Values are not checked."_t);
    return banner;
  }
  const Finding& finding = analysis.findings.front();
  banner.tone = finding.isFault() ? ui.palette.bad : ui.palette.warning;
  banner.title = finding.what;
  banner.detail = finding.why.empty() ? finding.where : finding.why;
  if (trace.kernel) banner.detail = finding.why.then(finding.where);
  if (!ui.work.restriction.controls && (!trace.kernel || ui.work.launches.fix))
    banner.buttons.emplace_back("fix", ui.work.launches.searchingFix() ? "Trying…"_t : "Fix it"_t);
  if (firstFaultyPlace(ui.work)) banner.buttons.emplace_back("first-fault", "Show me"_t);
  return banner;
}

Banner bannerOf(Ui& ui) {
  const Workspace& work = ui.work;
  if (!work.launches.upToDate()) ui.redrawIn(0.1);
  if (!work.launches.upToDate() && (!work.result() || work.now - work.submittedAt > kPatienceSeconds)) {
    TaskProgress progress = work.launches.progress();
    if (progress.what.empty()) progress.what = "Launching…"_t;
    return {ui.palette.muted,
            progress.text(),
            work.result() ? "The views still show the launch before."_t : Phrase(),
            {},
            {},
            {{"cancel", "Stop"_t}}};
  }
  if (const Phrase problem = kernelProblem(work); !problem.empty()) return {ui.palette.bad, problem};
  if (!work.launches.failure.empty() || !work.result()) {
    const bool stuckOnCuda = work.scene().engine == EngineChoice::cuda;
    return {ui.palette.bad,
            "This scene did not run"_t,
            work.launches.failure.then(work.result() ? "The views still show the launch before."_t : Phrase()),
            {},
            {},
            {stuckOnCuda ? std::pair{"any-engine", "Use the CPU"_t} : std::pair{"undo", "Undo"_t}}};
  }
  if (work.concealed) {
    const Scene& scene = work.result()->scene();
    return {ui.palette.accent,
            "What will this launch do?"_t,
            "Image {0}, grid {1}, block {2}. Which threads are valid, and is any pixel missed?"_t(
                sizeText(scene.width, scene.height), sizeText(scene.grid()), sizeText(scene.block)),
            {},
            {},
            {{"conceal", "Reveal"_t}}};
  }
  return work.playback.threadsRun ? playbackBanner(ui) : resultBanner(ui);
}

void drawButtons(Ui& ui, const Banner& banner, Rect& area) {
  if (banner.buttons.empty()) return;
  const double height = ui.em * 1.8;
  const double gap = ui.em * 0.3;
  const auto count = static_cast<double>(banner.buttons.size());
  const Rect column = area.cutRight(ui.em * 6.4, ui.em);
  Rect stack = Rect::around(column.centre(), {column.w, count * (height + gap) - gap});
  for (const auto& entry : banner.buttons) {
    const bool leads = &entry == &banner.buttons.front();
    const Rect rect = stack.cutTop(height, gap);
    commandButton(ui, entry.first, rect, entry.second, leads ? Emphasis::primary : Emphasis::outlined);
  }
}

void drawStatus(Ui& ui, const Banner& banner, Rect& area, bool narrow) {
  if (banner.status.empty()) return;
  TextStyle style = ui.code();
  style.size = ui.em * 0.86;
  const std::string status = ui.say(banner.status);
  const std::string below = ui.say(banner.subStatus);
  if (narrow) {
    const Rect line = area.cutBottom(ui.em * 1.2);
    // The back row could not read a line that had shrunk further.
    const std::string both = status + " · " + below;
    const std::string& text = !below.empty() && ui.canvas.widthOf(both, style) * 0.85 < line.w ? both : status;
    return ui.canvas.text(line.leftMiddle(), text, shrunkToFit(ui.canvas, text, style, line.w));
  }
  const Rect column =
      area.cutRight(std::max(ui.canvas.widthOf(status, style), ui.canvas.widthOf(below, style)), ui.em * 1.2);
  const Vec2 offset{0, below.empty() ? 0 : ui.em * 0.72};
  ui.canvas.text(column.rightMiddle() - offset, status, style.aligned(Align::right));
  style.color = ui.palette.muted;
  ui.canvas.text(column.rightMiddle() + offset, below, style.aligned(Align::right));
}

void drawMessage(Ui& ui, const Banner& banner, Rect area) {
  const TextStyle body{Font::text, ui.em * 0.92, ui.palette.text};
  const std::string detail = ui.say(banner.detail);
  std::vector<std::string> lines = wrapped(ui.canvas, detail, body, area.w);
  const bool cut = lines.size() > 2;
  if (cut) lines = {lines[0], elided(ui.canvas, trim(std::string_view(detail).substr(lines[0].size())), body, area.w)};
  const double lineHeight = ui.em * 1.22;
  area = Rect::around(area.centre(), {area.w, ui.em * 1.55 + lineHeight * static_cast<double>(lines.size())});
  Rect top = area.cutTop(ui.em * 1.55);
  const std::size_t findings = banner.status.empty() ? 0 : ui.work.result()->analysis.findings.size();
  const Phrase more = findings > 1 ? "+{0} more"_t(findings - 1) : "details"_t;
  const double moreWidth = findings > 0 ? buttonWidth(ui, more) : 0;
  const std::string title = ui.say(banner.title);
  const TextStyle style =
      shrunkToFit(ui.canvas, title, {Font::bold, ui.em * 1.17, banner.tone}, top.w - moreWidth - ui.em * 0.5);
  ui.canvas.text(top.cutLeft(ui.canvas.widthOf(title, style), ui.em * 0.5).leftMiddle(), title, style);
  if (findings > 0)
    commandButton(ui, "findings", top.cutLeft(moreWidth).inset(0, ui.em * 0.08), more, Emphasis::outlined);
  if (cut) {
    invisibleButton(ui, "verdict", area);
    tooltip(ui, banner.detail);
  }
  for (const std::string& line : lines) ui.canvas.text(area.cutTop(lineHeight).leftMiddle(), line, body);
}

}  // namespace

double verdictHeight(const Ui& ui, double width) { return ui.em * (isNarrow(ui, width) ? 6 : 4.8); }

void drawVerdict(Ui& ui, Rect area) {
  const Banner banner = bannerOf(ui);
  ui.widgetRects["banner"] = area;
  ui.canvas.fill(area, ui.palette.card.mixed(banner.tone, 0.09), ui.em * 0.6);
  ui.canvas.stroke(area.inset(0.5), ui.palette.card.mixed(banner.tone, 0.4), 1, ui.em * 0.6);
  const bool narrow = isNarrow(ui, area.w);
  area = area.inset(ui.em, ui.em * 0.35);
  drawButtons(ui, banner, area);
  drawStatus(ui, banner, area, narrow);
  drawMessage(ui, banner, area);
}

}  // namespace gridlens
