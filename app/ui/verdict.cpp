#include "app/base/text.h"
#include "app/checks/guess_notes.h"
#include "app/checks/wording.h"
#include "app/model/kernel/comparison.h"
#include "app/ui/controls/controls.h"
#include "app/ui/course/course.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/ui/own_code/program_ui.h"
#include "app/ui/shell/banner.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/exercise_run.h"

namespace gridlens {
namespace {

Banner playbackBanner(const Ui& ui) {
  const Playback& playback = ui.work.selection.playback;
  const Trace& trace = ui.work.result()->trace;
  const std::array<Phrase, 3> titles{"Thread {0} of {1}"_t, "Warp {0} of {1}"_t, "Block {0} of {1}"_t};
  const Phrase title = titles.at(static_cast<std::size_t>(playback.unit))(grouped(playback.stepsDone(trace)),
                                                                          grouped(playback.steps(trace)));
  return {ui.palette.accent, title, orderCaveat(), {{"finish", "To the end"_t}}};
}

Banner resultBanner(const Ui& ui) {
  const Trace& trace = ui.work.result()->trace;
  const Analysis& analysis = ui.work.result()->analysis;
  Banner banner{ui.palette.good, cleanVerdict(trace, analysis)};
  banner.status = {(trace.refusal ? "launch refused · {0}"_t : "launch accepted · {0}"_t)(headline(trace, analysis))};
  const Phrase remark = luckWarning(analysis).empty() ? Phrase(mismatchLine(trace, analysis)) : "PASS only by luck"_t;
  if (!remark.empty()) banner.status.push_back(remark);
  const bool tellsGuesses = !ui.work.course.lesson;  // its author has chosen the launch
  if (const Phrase guessed = guessedLaunchNote(trace); tellsGuesses && !guessed.empty())
    banner.status.push_back(guessed);
  if (analysis.findings.empty()) {
    banner.detail = "{0} {0|block|blocks} × {1} {1|thread|threads} = {2} launched for {3}."_t(
        grouped(volume(trace.grid)), trace.threadsPerBlock(), grouped(trace.threads),
        dataCount(trace.scene, analysis.coverage.total));
    const Phrase idle =
        trace.threadsCooperate() ? "{0} {0|touches|touch} no global memory."_t : "{0} {0|has|have} nothing to do."_t;
    if (trace.tally.idle.count > 0) banner.detail = banner.detail.then(idle(grouped(trace.tally.idle.count)));
    if (trace.kernel) banner.detail = banner.detail.then(valuesNote(trace)).then(checksLeftOut(trace));
    if (tellsGuesses && leavesMainUnrun(trace)) {
      banner.tone = ui.palette.accent;
      banner.detail = "{0}."_t(std::exchange(banner.title, "The program has not been run"_t));
      banner.detail = "With a launch that gridlens made up: {0}"_t(banner.detail);
      banner.status.clear();
    }
    if (analysis.hints.empty()) return banner;
    banner.detail = banner.detail.then("Hint: {0}."_t(analysis.hints.front().what));
    banner.findingsLabel = "details"_t;
    if (firstFault(ui.work)) banner.buttons.push_back({"first-fault", "Show me"_t});
    return banner;
  }
  const Finding& finding = analysis.findings.front();
  banner.tone = finding.isFault() ? ui.palette.bad : ui.palette.warning;
  banner.title = finding.what;
  const std::size_t more = analysis.findings.size() + analysis.hints.size() - 1;
  banner.findingsLabel = more > 0 ? "+{0} more"_t(more) : "details"_t;
  banner.detail = finding.why.empty() ? finding.where : finding.why;
  if (trace.kernel) banner.detail = causeAndFix(finding).then(tellsGuesses ? guessesBehind(trace, finding) : Phrase());
  if (!ui.work.layout.restriction.controls && (!trace.kernel || ui.work.document.launches.fix))
    banner.buttons.push_back({"fix", ui.work.document.launches.searchingFix() ? "Trying…"_t : "Fix it"_t});
  if (firstFault(ui.work)) banner.buttons.push_back({"first-fault", "Show me"_t});
  return banner;
}

Banner busyBanner(const Ui& ui, const Phrase& note) {
  TaskProgress progress = ui.work.document.launches.progress();
  if (progress.what.empty()) progress.what = "Launching…"_t;
  return {ui.palette.muted, progress.text(), note, {{"cancel", "Stop"_t}}, {}, {}, progress.done};
}

}  // namespace

Banner verdictBanner(Ui& ui) {
  const Workspace& work = ui.work;
  if (exerciseAwaitsCheck(work)) return uncheckedExerciseBanner(ui);
  const Phrase staleNote = showsResult(work) ? "The views still show the launch before."_t : Phrase();
  if (!work.document.launches.upToDate()) ui.redrawIn(0.1);
  const bool asItRan = showsProgramAsItRan(work);
  if (asItRan && (programIsRunning(work) || work.document.lacksLaunch() || !work.document.launches.failure.empty()))
    return programBanner(ui);
  if (work.document.launchIsSlow()) return busyBanner(ui, staleNote);
  if (const Phrase problem = kernelProblem(work); !problem.empty()) return {ui.palette.bad, problem};
  if (!work.document.launches.failure.empty() || !work.result()) {
    Banner::Button wayOut{"relaunch", "Launch again"_t};
    if (work.document.launches.error && work.document.history.canUndo()) wayOut = {"undo", "Undo"_t};
    if (work.scene().engine == EngineChoice::cuda) wayOut = {"any-engine", "Use the CPU"_t};
    return {ui.palette.bad, "This scene did not run"_t, work.document.launches.failure.then(staleNote), {wayOut}};
  }
  if (std::optional<Banner> banner = courseBanner(ui)) return std::move(*banner);
  if (work.layout.concealed) {
    const Trace& trace = work.result()->trace;
    return {ui.palette.accent,
            "What will this launch do?"_t,
            "Image {0}, grid {1}, block {2}. Which threads are valid, and is any pixel missed?"_t(
                sizeText(work.scene().shape()), sizeText(trace.grid), sizeText(sceneAsLaunched(work).block)),
            {{"conceal", "Reveal"_t}}};
  }
  if (work.selection.playback.threadsRun) return playbackBanner(ui);
  if (asItRan) return programBanner(ui);
  return work.document.program ? whatIfBanner(work, resultBanner(ui)) : resultBanner(ui);
}

}  // namespace gridlens
