#include <utility>

#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/course/result_sheet.h"
#include "app/ui/state/course_state.h"
#include "app/ui/state/workspace.h"

namespace gridlens {
namespace {

void showViews(Workspace& work, const LessonStep& step, bool withLaterViews) {
  std::vector<std::string> names = step.views;
  if (withLaterViews) names.insert(names.begin(), step.laterViews.begin(), step.laterViews.end());
  Layout& layout = work.layout;
  std::set<std::string>& allowed = layout.restriction.views.emplace();
  // Backwards, so that of tabs that share a card the first named ends up open.
  std::ranges::reverse(names);
  for (const std::string& name : names) {
    const View& view = *findView(name);
    allowed.insert({name, view.allowedAs()});
    if (name == "flat-id") allowed.insert("code");
    if (view.lens) continue;
    (view.slot == Slot::main ? layout.mainTab : view.slot == Slot::side ? layout.sideTab : layout.lowerTab) = name;
    if (view.plot) layout.activePlot = name;
  }
  // A step that names the code first is about the code.
  const Slot first = findView(names.back())->slot;
  layout.wantsLowerCard = first == Slot::lower || first == Slot::strip;
}

Restriction restrictionOf(const LessonStep& step) {
  Restriction restriction{.lockedCommands = {"new"}, .labels = parseChoice<CellLabel>(nameOf(step.labels))};
  std::set<std::string>& controls = restriction.controls.emplace();
  for (const LessonControl control : step.controls) controls.insert(nameOf(control));
  if (step.exercise()) restriction.lockedCommands.insert({"save", "compare", "conceal", "add-scene", "type-pixels"});
  // These are about the launch, which a stored run hides.
  if (!step.program.empty()) {
    restriction.views.emplace();
    restriction.lockedCommands.insert(
        {"save", "export", "copy", "compare", "findings", "add-scene", "step", "back", "play", "go-to", "type-pixels"});
  }
  return restriction;
}

void selectPlace(Workspace& work, const Trace& trace, const Place& place) {
  const std::optional<MapCell> cell = findCell(trace, place);
  if (!cell) return;
  const bool isThread = std::holds_alternative<ThreadPlace>(place);
  work.select(isThread ? Target::record(trace, cell->recordNumber) : Target::cell(cell->at), false);
  work.selection.suggested = work.selection.pinned.target;
}

std::optional<MapCell> selectedCell(Workspace& work, const LaunchResult& result) {
  const Focus* focus = work.selection.pinned.in(result);
  if (!focus) return std::nullopt;
  // A pixel stands for the thread with its (x, y), even where another thread wrote it.
  if (focus->target.kind != Target::Kind::thread && focus->cell) return findCell(result.trace, *focus->cell);
  return focus->thread ? std::optional(cellOfRecord(result.trace, focus->thread->number)) : std::nullopt;
}

void markDone(Workspace& work, const LessonState& run) {
  if (work.course.progress.isDone(run.lesson, run.position)) return;
  changeProgress(work, [&](Progress& progress) { progress.markDone(run.lesson, run.position); });
}

void noteAnswer(Workspace& work, const LessonState& run, std::string_view answer) {
  changeProgress(work, [&](Progress& progress) { progress.noteAnswer(run.lesson, run.position, answer); });
}

void noteAnswerSeen(Workspace& work, const LessonState& run) {
  const Progress& known = work.course.progress;
  if (known.isDone(run.lesson, run.position) || known.triesAt(run.lesson, run.position).sawAnswer) return;
  changeProgress(work, [&](Progress& progress) { progress.noteAnswerSeen(run.lesson, run.position); });
}

// A box that was left empty is no try.
void noteTyped(Workspace& work, const LessonState& run) {
  const std::vector<std::string>& typed = run.attempt.typed;
  if (std::ranges::none_of(typed, [](const std::string& text) { return trim(text).empty(); }))
    noteAnswer(work, run, join(typed, " | "));
}

// A launch is a try once it meets the goal, or when the student asks for help with it. Those on the way are none.
void noteLaunch(Workspace& work, const LessonState& run) {
  if (!run.attempt.judgedChanges.empty()) noteAnswer(work, run, run.attempt.judgedChanges);
}

void closeAttempt(Workspace& work, LessonState& run, Attempt::State state) {
  run.attempt.state = state;
  run.attempt.hint = {};
  run.attempt.framesToScroll = kFramesToScroll;
  work.layout.concealed = false;
  const auto* prediction = std::get_if<PredictTask>(&run.step().task);
  const LaunchResult* result = currentResult(work);
  if (result && prediction && prediction->about) selectPlace(work, result->trace, *prediction->about);
  if (state == Attempt::State::solved) markDone(work, run);
  work.wake();
}

void takeFeedback(Workspace& work, LessonState& run, const Feedback& feedback) {
  if (feedback.right) return closeAttempt(work, run, Attempt::State::solved);
  run.attempt.hint = feedback.hint;
  run.attempt.fieldToFocus = feedback.wrongField;
  run.attempt.framesToScroll = kFramesToScroll;
  ++run.attempt.misses;
}

// Types or selects the right answer. False if there is no one answer, as for a launch that is to be made.
bool putInAnswer(Workspace& work, LessonState& run, const LaunchResult& result) {
  const auto& task = run.step().task;
  if (const auto* prediction = std::get_if<PredictTask>(&task)) {
    const OccupancyBasis shown = work.lenses.occupancyBasis(work, result.trace);
    std::vector<Count> values;
    if (!work.attempt([&] { values = valuesAskedFor(*prediction, result.trace, result.analysis, &shown); }))
      return false;
    for (std::size_t i = 0; i < values.size(); ++i) run.attempt.typed[i] = std::to_string(values[i]);
  } else if (const auto* click = std::get_if<ClickTask>(&task)) {
    if (const auto* place = std::get_if<Place>(&click->target)) selectPlace(work, result.trace, *place);
  } else if (const auto* answer = std::get_if<AnswerTask>(&task)) {
    run.attempt.typed.front() = answer->accepted.front();
  }
  return run.step().hasTask() && !run.step().isOpenAtEachVisit();
}

void startStep(Workspace& work, LessonState& run) {
  run.attempt = {};
  const LessonStep& step = run.step();
  showCourseScene(work, step.scene, restrictionOf(step));
  work.lenses.forgetOccupancyChoices();
  if (step.program.empty()) showViews(work, step, false);
  if (step.phase) work.selection.inside.showPhase(*step.phase);
  if (step.line) work.selection.inside.showLine(*step.line);
  work.layout.concealed = step.hidesAnswer;
  if (const auto* prediction = std::get_if<PredictTask>(&step.task))
    run.attempt.typed.resize(prediction->quantities.size());
  if (std::holds_alternative<AnswerTask>(step.task)) run.attempt.typed.resize(1);
  if (!work.layout.presenting) run.attempt.fieldToFocus = 0;
  if (!step.hasTask()) markDone(work, run);
  work.wake();
}

}  // namespace

void openLesson(Workspace& work, Lesson lesson, std::optional<std::size_t> position) {
  CourseState& course = work.course;
  // A lecturer's file is a talk, which starts at its beginning.
  const std::size_t first = position.value_or(lesson.file.empty() ? course.progress.nextStep(lesson) : 0);
  course.puzzle.reset();
  enterStep(work, course.lesson.emplace(LessonState{std::move(lesson)}), first);
}

void enterStep(Workspace& work, LessonState& run, std::size_t position) {
  run.position = position;
  startStep(work, run);
  run.attempt.wasDone =
      run.step().hasTask() && !work.layout.presenting && work.course.progress.isDone(run.lesson, position);
  if (!run.attempt.wasDone || run.step().isOpenAtEachVisit()) return;
  run.attempt.state = Attempt::State::solved;
  work.layout.concealed = false;
}

void tryStepAgain(Workspace& work, LessonState& run) { startStep(work, run); }

const Lesson* lessonAfter(const Lesson& lesson) {
  const std::vector<Lesson>& course = builtInLessons();
  const auto found = std::ranges::find(course, lesson.id, &Lesson::id);
  return lesson.file.empty() && course.end() - found > 1 ? &found[1] : nullptr;
}

void goForward(Workspace& work, LessonState& run) {
  if (run.position + 1 < run.lesson.steps.size()) return enterStep(work, run, run.position + 1);
  if (const Lesson* next = lessonAfter(run.lesson)) openLesson(work, *next, 0);
}

void watchStep(Workspace& work, LessonState& run, bool handsOff) {
  const LaunchResult* result = currentResult(work);
  if (!result || run.step().exercise()) return;
  const LessonStep& step = run.step();
  Attempt& attempt = run.attempt;
  const bool answerIsOut = step.hidesAnswer ? !work.layout.concealed : !run.awaitsAnswer();
  if (!step.laterViews.empty() && std::exchange(attempt.hasLaterViews, answerIsOut) != answerIsOut) {
    showViews(work, step, answerIsOut);
  }
  if (!attempt.launched && step.selection) selectPlace(work, result->trace, *step.selection);
  if (!attempt.launched && attempt.wasDone && putInAnswer(work, run, *result))
    closeAttempt(work, run, Attempt::State::solved);
  // Walking with the arrow keys, or a step's own selection, is not yet an answer.
  const std::optional<Target>& pinned = work.selection.pinned.target;
  const bool clicked = pinned && pinned != attempt.judgedTarget && !work.selection.pointerRests;
  attempt.judgedTarget = pinned;
  attempt.launched = true;
  if (!run.awaitsAnswer()) return;
  if (step.hidesAnswer && !work.layout.concealed) noteAnswerSeen(work, run);
  if (clicked && std::holds_alternative<ClickTask>(step.task)) return submitAnswer(work, run);

  const auto* task = std::get_if<MakeTask>(&step.task);
  if (!task || !handsOff) return;  // a slider may pass over the answer on its way
  attempt.judgedChanges = changesMade(step, work.scene());
  const StoredRun* stored = shownRun(work);
  const OccupancyBasis shown = work.lenses.occupancyBasis(work, result->trace);
  const Feedback feedback = stored ? checkRun(*task, *stored, work.language())
                                   : checkLaunch(step, *task, result->trace, result->analysis, &shown);
  if (feedback.right) {
    noteLaunch(work, run);
    return closeAttempt(work, run, Attempt::State::solved);
  }
  // The author's nudge comes before the cause in full. A launch that looks done says at once what it lacks.
  const bool wantsNoFault = task->goal == Goal::clean || task->goal == Goal::correct;
  const bool looksDone = wantsNoFault && !stored && step.watched.empty() && result->analysis.findings.empty() &&
                         work.document.history.canUndo();
  attempt.hint = looksDone || attempt.misses > (step.hint.empty() ? 0 : 1) ? feedback.hint : Phrase();
}

void submitAnswer(Workspace& work, LessonState& run) {
  const LaunchResult* result = currentResult(work);
  if (!result) return;
  const LessonStep& step = run.step();
  if (const auto* prediction = std::get_if<PredictTask>(&step.task)) {
    noteTyped(work, run);
    const OccupancyBasis shown = work.lenses.occupancyBasis(work, result->trace);
    takeFeedback(work, run, checkPrediction(*prediction, run.attempt.typed, result->trace, result->analysis, &shown));
  } else if (const auto* answer = std::get_if<AnswerTask>(&step.task)) {
    noteTyped(work, run);
    takeFeedback(work, run, checkAnswer(*answer, run.attempt.typed.front()));
  } else if (const auto* click = std::get_if<ClickTask>(&step.task)) {
    const std::optional<MapCell> cell = selectedCell(work, *result);
    if (cell) noteAnswer(work, run, positionText(result->trace.shape(), cell->at));
    takeFeedback(work, run,
                 cell ? checkClick(*click, *cell, result->trace) : Feedback{false, "No thread or pixel is there."_t});
  } else {
    noteLaunch(work, run);
    takeFeedback(work, run, {});
  }
}

void submitOption(Workspace& work, LessonState& run, std::size_t option) {
  const auto& task = std::get<ChooseTask>(run.step().task);
  noteAnswer(work, run, std::to_string(option + 1) + ". " + task.options[option].in(work.language()));
  run.attempt.ruledOut.insert(option);
  takeFeedback(work, run, checkOption(task, option));
}

void showAnswer(Workspace& work, LessonState& run) {
  const LaunchResult* result = currentResult(work);
  if (!result) return;
  work.layout.concealed = false;
  if (!putInAnswer(work, run, *result)) return;
  noteAnswerSeen(work, run);
  closeAttempt(work, run, Attempt::State::shown);
}

}  // namespace gridlens
