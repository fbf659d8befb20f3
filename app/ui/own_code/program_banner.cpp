#include "app/ui/own_code/program_ui.h"
#include "app/ui/state/actions.h"
#include "app/ui/state/program_state.h"

namespace gridlens {
namespace {

// How it ended, whatever was found.
Banner endingBanner(const Ui& ui, const ProgramState& program) {
  const ProgramRun& run = *program.run;
  if (program.wasStopped) return {ui.palette.muted, "The program was stopped"_t, "The rest was not checked."_t};
  if (!run.exitCode) return {ui.palette.bad, "The program crashed"_t, run.notes.empty() ? Phrase() : run.notes.back()};
  if (program.verdict) {
    const ExerciseTask& task = *program.exercise->exercise();
    const CheckedRun& checked = program.verdict->checked;
    return {
        checked.passes ? ui.palette.good : ui.palette.bad, verdictOf(task, checked),
        task.cases.size() > 1 ? "The views show the run with {0}."_t(argumentsOf(task, checked.caseNumber)) : Phrase()};
  }
  const Phrase found = ui.work.scene().checks.all ? "No fault was found in its CUDA calls and launches."_t
                                                  : "Only bounds were checked."_t;
  if (*run.exitCode != 0) return {ui.palette.bad, "The program returned {0}"_t(*run.exitCode), found};
  return {ui.palette.good, "The program ran to its end"_t, found.then("Values are not checked."_t)};
}

}  // namespace

Banner awaitingRunBanner(const Ui& ui) {
  return {ui.palette.accent,
          "The code has not been run"_t,
          "Run shows its output, its findings and its launches here. All of it happens in your browser."_t,
          {{"run-code", "Run"_t}}};
}

Banner programBanner(Ui& ui) {
  const Workspace& work = ui.work;
  const ProgramState& program = *work.document.program;
  const ProgramRun& run = *program.run;
  if (program.isRunning()) {
    const TaskProgress progress = program.progress();
    return {ui.palette.muted,
            progress.what.empty() ? "Compiling the program…"_t : progress.text(),
            program.launch ? "The views still show the launch before."_t : Phrase(),
            {{"cancel", "Stop"_t}},
            {},
            {},
            work.page ? progress.done : std::nullopt};
  }
  if (!program.failure.empty()) {
    return {ui.palette.bad, "{0} cannot be run"_t(program.name()),
            !work.page                       ? "Mend it and save, and it runs again."_t
            : program.compilerErrors.empty() ? Phrase()
            : program.exercise               ? "Mend it and press Check."_t
                                             : "Mend it and press Run."_t};
  }
  Banner banner = endingBanner(ui, program);
  if (!run.hints.empty() || !run.notes.empty() || !program.compilerWarnings.empty()) banner.findingsLabel = "details"_t;
  if (!run.findings.empty()) {
    const Finding& worst = run.findings.front();
    banner.status = {banner.title};
    banner.tone = worst.isFault() || !(run.passes() || program.wasStopped) ? ui.palette.bad : ui.palette.warning;
    banner.title = worst.what;
    banner.detail = causeAndFix(worst);
    banner.findingsLabel = run.findings.size() > 1 ? "+{0} more"_t(run.findings.size() - 1) : "details"_t;
  }
  if (!program.launch) return banner;
  banner.detail = banner.detail.then(work.document.launches.failure);
  if (!work.document.launches.failure.empty() || run.findings.empty()) return banner;
  const Finding& worst = run.findings.front();
  if (canFix(work) && worst.launch == program.launch->launch) banner.buttons.push_back({"fix", "Fix it"_t});
  const bool isOnTimeline = worst.code == FindingCode::streamRace;
  if (program.canShow(worst) && (worst.launch != program.launch->launch || firstFault(work) || isOnTimeline)) {
    banner.buttons.push_back(
        {"first-fault", "Show me"_t, [&work = ui.work, worst] { work.document.program->show(work, worst); }});
  }
  return banner;
}

Banner whatIfBanner(const Workspace& work, Banner verdict) {
  const std::optional<Step>& launch = work.document.program->launch;
  if (!launch) return verdict;
  verdict.title = "What if: {0}"_t(verdict.title);
  verdict.detail = verdict.detail.then("The program itself still has grid {0} and block {1}, at {2}."_t(
      sizeText(launch->scene.gridByHand), sizeText(launch->scene.block), launch->place.text()));
  return verdict;
}

}  // namespace gridlens
