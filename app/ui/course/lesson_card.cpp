#include <utility>

#include "app/base/text.h"
#include "app/course/lesson_file.h"
#include "app/course/result_sheet.h"
#include "app/ui/controls/controls.h"
#include "app/ui/course/cards.h"
#include "app/ui/course/step_widgets.h"
#include "app/ui/shell/commands.h"

namespace gridlens {
namespace {

bool isUnsolved(const LessonState& run) { return run.awaitsAnswer() && !run.attempt.wasDone; }

std::optional<std::size_t> drawStepBars(Ui& ui, const LessonState& run, Rect row) {
  const std::size_t steps = run.lesson.steps.size();
  label(ui, row.cutRight(ui.em * 3), Phrase(std::to_string(run.position + 1) + " / " + std::to_string(steps)),
        ui.aside().aligned(Align::right));
  const double width = row.w / static_cast<double>(steps);
  std::optional<std::size_t> chosen;
  for (std::size_t step = 0; step < steps; ++step) {
    Rect place = row.cutLeft(width);
    const ButtonState state = invisibleButton(ui, "lesson.step." + std::to_string(step), place);
    tooltip(ui, run.lesson.steps[step].title.in(ui.language));
    if (state.pressed) chosen = step;
    place.cutRight(std::min(ui.em * 0.25, width / 4));
    const bool current = step == run.position;
    const bool isSolved = run.lesson.steps[step].hasTask() && ui.work.course.progress.isDone(run.lesson, step);
    ui.canvas.fill(Rect::around(place.centre(), {place.w, ui.em * (current || state.hovered ? 0.5 : 0.3)}),
                   current && !isSolved ? ui.palette.accent : stepColor(ui, run.lesson, step), ui.em * 0.25);
  }
  return chosen;
}

void addControls(Ui& ui, Column& column) {
  ControlRows rows;
  for (const auto add : {addImageControls, addLaunchControls, addKernelControls, addStepControls}) add(ui, rows);
  for (ControlRow& row : rows) {
    column.add(ui.em * (row.isHeading ? 1.5 : 1.75), row.isHeading ? 0.6 : 0.25, std::move(row.draw));
  }
}

void addTaskButton(Ui& ui, const LessonState& run, Column& column, bool& submits) {
  const LessonStep& step = run.step();
  const bool makes = std::holds_alternative<MakeTask>(step.task);
  // A click is judged at once; a place that was reached with the keys needs the button.
  const bool walked = ui.work.selection.pinned.target && ui.work.selection.pointerRests;
  if (!run.awaitsAnswer() || (std::holds_alternative<ClickTask>(step.task) && !walked)) return;
  if (std::holds_alternative<ChooseTask>(step.task)) return;
  if (makes && !run.attempt.hint.empty()) return;
  const ImGuiIO& io = ImGui::GetIO();
  const bool enterIsFree = !io.WantTextInput && !io.NavVisible && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (std::holds_alternative<ClickTask>(step.task) && enterIsFree && ImGui::IsKeyPressed(ImGuiKey_Enter, false))
    submits = true;
  const Phrase text = !makes ? "Check"_t : run.attempt.misses == 0 ? "Hint"_t : "More help"_t;
  column.add(ui.em * 1.9, 0.55, [&, text, makes](Rect row) {
    const Rect rect = row.cutRight(std::max(ui.em * 5.5, buttonWidth(ui, text)));
    if (button(ui, "lesson.check", rect, text, makes ? Emphasis::normal : Emphasis::primary)) submits = true;
  });
}

void addFeedback(Ui& ui, const LessonState& run, Column& column) {
  const LessonStep& step = run.step();
  const Attempt& attempt = run.attempt;
  const bool makes = std::holds_alternative<MakeTask>(step.task);
  if (attempt.state == Attempt::State::solved) {
    if (makes && attempt.judgedChanges != changesMade(step, ui.work.scene())) return;
    return column.addNote("lesson.right", ui.palette.good,
                          attempt.wasDone && !step.isOpenAtEachVisit() ? "You have solved this step"_t : "Right"_t,
                          step.explanation.in(ui.language));
  }
  if (!run.awaitsAnswer()) {
    if (ui.work.layout.concealed) return;
    return column.addNote("lesson.shown", ui.palette.accent, {}, step.explanation.in(ui.language));
  }
  if (attempt.wasDone) column.addNote("lesson.done", ui.palette.good, "You have solved this step"_t, {});
  const std::string worked = ui.say(attempt.hint);
  const std::string authors = attempt.misses > (makes || std::holds_alternative<ChooseTask>(step.task) ? 0 : 1)
                                  ? step.hint.in(ui.language)
                                  : "";
  const std::string between = worked.empty() || authors.empty() ? "" : "\n\n";
  if (worked.empty() && authors.empty()) return;
  column.addNote("lesson.hint", ui.palette.warning, makes ? Phrase() : "Not yet"_t,
                 makes ? authors + between + worked : worked + between + authors);
}

void addRetry(Ui& ui, const LessonState& run, Column& column, bool& retries) {
  const bool wasShown = run.attempt.state == Attempt::State::shown;
  const bool cameSolved = run.attempt.wasDone && !run.step().isOpenAtEachVisit();
  if (!cameSolved && (!wasShown || ui.work.layout.presenting)) return;
  if (!ui.work.course.progress.isDone(run.lesson, run.position)) {
    column.addText(ui.say("This step is not done until you give the answer yourself."_t),
                   {Font::text, ui.em * 0.95, ui.palette.warning}, 0.6);
  }
  column.add(ui.em * 1.9, 0.55, [&](Rect row) {
    const Phrase text = "Try it again"_t;
    if (button(ui, "lesson.retry", row.cutRight(buttonWidth(ui, text)), text)) retries = true;
  });
}

void addSheetButton(Ui& ui, const LessonState& run, Column& column) {
  if (run.position + 1 < run.lesson.steps.size() || isUnsolved(run) || ui.work.layout.presenting) return;
  if (std::ranges::none_of(run.lesson.steps, &LessonStep::hasTask)) return;
  column.add(ui.em * 1.9, 0.6, [&ui](Rect row) {
    commandButton(ui, "result-sheet", row, "Save the result sheet…"_t, Emphasis::outlined);
  });
}

void drawFooter(Ui& ui, const LessonState& run, Rect row) {
  const bool isLast = run.position + 1 == run.lesson.steps.size();
  const Emphasis emphasis = isUnsolved(run) ? Emphasis::normal : Emphasis::primary;
  const Phrase onward = isLast ? "Next lesson"_t : isUnsolved(run) ? "Skip"_t : "Next"_t;
  const Rect left = row.cutLeft(row.w * 0.35, ui.em * 0.4);
  if (isLast && !lessonAfter(run.lesson)) {
    commandButton(ui, run.lesson.file.empty() ? "course" : "leave-lesson", row, "Finish"_t, emphasis);
  } else {
    commandButton(ui, "next-step", row, onward, emphasis);
  }
  commandButton(ui, "previous-step", left, "Previous"_t);
}

}  // namespace

std::string numberedTitle(const Lesson& lesson, const Language& language) {
  if (!lesson.file.empty()) return excerpt(lesson.title.in(language), 200);
  const std::vector<Lesson>& course = builtInLessons();
  const auto number = std::ranges::find(course, lesson.id, &Lesson::id) - course.begin() + 1;
  return std::to_string(number) + ". " + lesson.title.in(language);
}

Color stepColor(Ui& ui, const Lesson& lesson, std::size_t step) {
  return ui.work.course.progress.isDone(lesson, step) ? ui.palette.good : ui.palette.border;
}

void drawLessonCard(Ui& ui, LessonState& run, Rect area) {
  Workspace& work = ui.work;
  const bool leaves = drawCourseHeader(ui, area, numberedTitle(run.lesson, ui.language));
  const std::optional<std::size_t> jump = drawStepBars(ui, run, area.cutTop(ui.em * 1.1, ui.em * 0.6));
  area.cutBottom(ui.em * 0.35);
  const Rect footer = area.cutBottom(ui.em * 2.1, ui.em * 0.5);

  const LessonStep& step = run.step();
  bool submits = false;
  Column column(ui, area);
  column.addText(step.title.in(ui.language), {Font::bold, ui.em * 1.2, ui.palette.text}, 0);
  column.addText(step.text.in(ui.language), {Font::text, ui.em, ui.palette.text}, 0.4);
  column.addText(step.question.in(ui.language), {Font::bold, ui.em, ui.palette.accent}, 0.8);
  addFields(ui, run, column, submits);
  std::optional<std::size_t> option;
  addOptions(ui, run, column, option);
  addControls(ui, column);
  addKernelRows(ui, run, column);
  step.exercise() ? addExercise(ui, run, column) : addTaskButton(ui, run, column, submits);
  addFeedback(ui, run, column);
  bool retries = false;
  addRetry(ui, run, column, retries);
  addSheetButton(ui, run, column);
  const bool scrolls = run.attempt.framesToScroll > 0;
  if (scrolls) {
    --run.attempt.framesToScroll;
    ui.redrawIn(0);
  }
  column.draw("lesson " + run.lesson.id + std::to_string(run.position), scrolls);

  // These end the run or replace its step, so they come last.
  if (submits) submitAnswer(work, run);
  if (option) submitOption(work, run, *option);
  if (retries) tryStepAgain(work, run);
  if (jump) enterStep(work, run, *jump);
  drawFooter(ui, run, footer);
  if (leaves) leaveCourse(work);
}

}  // namespace gridlens
