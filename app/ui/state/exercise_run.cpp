#include "app/ui/state/exercise_run.h"

#include <fmt/format.h>

#include "app/ui/state/exercise_editor.h"
#include "app/ui/state/program_actions.h"
#include "app/ui/state/program_state.h"

namespace gridlens {
namespace {

std::string startingCode(const LessonState& run, const Language& language) {
  return inLanguage(run.step().exercise()->code.start, run.lesson, language);
}

bool isStartingCode(const LessonState& run, const std::string& text) {
  return std::ranges::any_of(Language::all(),
                             [&](const Language& language) { return text == startingCode(run, language); });
}

// An empty text stands for the starting code.
void putInEditor(Workspace& work, LessonState& run, const std::string& text) {
  run.attempt.exercise.text = text.empty() ? startingCode(run, work.language()) : text;
  run.attempt.exercise.startsIn = text.empty() ? &work.language() : nullptr;
  work.course.editsExercise = true;
  run.attempt.exercise.isInEditor = work.attempt([&] { openInExerciseEditor(run); });
}

// "missed (9 5) #3fa2". The number tells the texts apart, so that checking one of them again is no new try.
std::string answerOnSheet(const ExerciseTask& task, const ExerciseVerdict& verdict) {
  const CheckedRun& checked = verdict.checked;
  const std::vector<Finding>& findings = checked.run.findings;
  const std::string outcome = checked.passes
                                  ? "pass"
                                  : fmt::format("{} ({})", findings.empty() ? "fail" : nameOf(findings[0].code),
                                                argumentsOf(task, checked.caseNumber).english());
  return fmt::format("{} #{:04x}", outcome, std::hash<std::string>()(verdict.text) & 0xffff);
}

void takeVerdict(Workspace& work, LessonState& run, const ExerciseVerdict& verdict) {
  changeProgress(work, [&](Progress& progress) {
    progress.noteAnswer(run.lesson, run.position, answerOnSheet(*run.step().exercise(), verdict));
    if (verdict.checked.passes) progress.markSolvedBy(run.lesson, run.position, verdict.text);
  });
  run.attempt.state = verdict.checked.passes ? Attempt::State::solved : Attempt::State::open;
  run.attempt.framesToScroll = kFramesToScroll;
}

}  // namespace

const ExerciseTask* openExercise(const Workspace& work) {
  return work.course.lesson ? work.course.lesson->step().exercise() : nullptr;
}

bool exerciseAwaitsCheck(const Workspace& work) { return openExercise(work) && !work.document.program; }

void updateExercise(Workspace& work) {
  if (!openExercise(work)) {
    if (std::exchange(work.course.editsExercise, false)) closeExerciseEditor();
    return;
  }
  LessonState& run = *work.course.lesson;
  ExerciseAttempt& attempt = run.attempt.exercise;
  if (!attempt.keptText) followExerciseFile(work);
  // Another window, a file of progress or a fresh start may have changed it.
  const std::string kept = work.course.progress.textAt(run.lesson, run.position);
  const bool isInOtherLanguage = attempt.startsIn && attempt.startsIn != &work.language();
  if (std::exchange(attempt.keptText, kept) != kept || isInOtherLanguage) putInEditor(work, run, kept);
  const ProgramState* program = work.document.program.get();
  if (!program) return;
  if (std::exchange(attempt.judged, program->verdict) == program->verdict) return;
  if (program->verdict) return takeVerdict(work, run, *program->verdict);
  run.attempt.state = Attempt::State::open;
}

void followExerciseFile(Workspace& work) {
  if (!openExercise(work)) return;
  const LessonState& run = *work.course.lesson;
  const ExerciseAttempt& attempt = run.attempt.exercise;
  try {
    // Once the file has held the text, it is the newer one, however coarse its clock.
    const Count time = attempt.isInEditor ? 0 : work.course.progress.timeOfText(run.lesson, run.position);
    const std::optional<std::string> saved = exerciseSavedAfter(run, time);
    // The starting code is no work of theirs, and must not pass for newer than progress from elsewhere.
    if (saved && !saved->empty() && (attempt.keptText ? *saved != attempt.text : !isStartingCode(run, *saved)))
      keepExerciseText(work, *saved);
  } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): an editor is replacing it, or else Check tells why
  }
}

void keepExerciseText(Workspace& work, const std::string& text) {
  if (!openExercise(work)) return;
  LessonState& run = *work.course.lesson;
  ExerciseAttempt& attempt = run.attempt.exercise;
  attempt.text = text;
  attempt.isInEditor = true;
  attempt.startsIn = nullptr;
  try {
    changeProgress(work, [&](Progress& progress) { progress.keepText(run.lesson, run.position, text); });
  } catch (const BadInput& tooLong) {
    work.notify(tooLong.message());
  }
  attempt.keptText = work.course.progress.textAt(run.lesson, run.position);
  work.wake();
}

void restartExercise(Workspace& work) {
  if (!openExercise(work)) return;
  LessonState& run = *work.course.lesson;
  closeProgram(work);
  keepExerciseText(work, {});
  putInEditor(work, run, {});
  run.attempt.state = Attempt::State::open;
}

void checkExerciseNow(Workspace& work) {
  if (!openExercise(work)) return;
  if (work.document.program) return work.document.program->runAgain();
  const LessonState& run = *work.course.lesson;
  const Path file = exerciseFile(run);
  if (!work.page) {
    followExerciseFile(work);
    if (!work.attempt([&] { openInExerciseEditor(run); })) return;
  }
  startProgram(work, ProgramRequest::sandboxed(file));
  work.document.program->exercise = run.step();
}

}  // namespace gridlens
