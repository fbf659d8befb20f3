// What an exercise in code puts into the lesson's card, and in place of the views until it is checked.

#include "app/base/text.h"
#include "app/course/quantities.h"
#include "app/ui/course/course.h"
#include "app/ui/course/step_widgets.h"
#include "app/ui/own_code/edit_program.h"
#include "app/ui/shell/dialogs.h"
#include "app/ui/state/exercise_run.h"
#include "app/ui/state/program_state.h"
#include "app/ui/toolkit/code_view.h"

namespace gridlens {
namespace {

Phrase budgetLine(FindingCode code) {
  if (code == FindingCode::bankConflict) return "no bank conflict"_t;
  if (code == FindingCode::uncoalesced) return "no uncoalesced access"_t;
  if (code == FindingCode::divergentBranch) return "no divergent branch"_t;
  if (code == FindingCode::barrierDivergence) return "every thread reaches every barrier"_t;
  if (code == FindingCode::race) return "no race, not even a harmless one"_t;
  return "no finding {0}"_t(nameOf(code));
}

std::string budgetText(const Ui& ui, const ExerciseTask& task) {
  std::vector<std::string> parts;
  parts.reserve(task.upperLimits.size() + task.without.size());
  for (const auto& [quantity, most] : task.upperLimits)
    parts.push_back(ui.say("{0}: at most {1}"_t(quantity->label, grouped(most))));
  for (const FindingCode code : task.without) parts.push_back(ui.say(budgetLine(code)));
  return join(parts, "\n");
}

// Green up to the one that fails. Those after it were not judged.
Color caseColor(const Ui& ui, std::size_t number) {
  const ProgramState* program = ui.work.document.program.get();
  if (!program || !program->verdict) return ui.palette.muted;
  const CheckedRun& checked = program->verdict->checked;
  if (checked.passes || number < checked.caseNumber) return ui.palette.good;
  return number == checked.caseNumber ? ui.palette.bad : ui.palette.muted;
}

void addCases(Ui& ui, const ExerciseTask& task, Column& column) {
  const TextStyle style{Font::code, ui.em * 0.9, ui.palette.text, Align::centre};
  const auto widthOf = [&ui, &task, style](std::size_t number) {
    return ui.canvas.widthOf(ui.say(argumentsOf(task, number)), style) + ui.em * 1.1;
  };
  column.addText(ui.say("It is run with these arguments:"_t), ui.aside(), 0.7);
  for (std::size_t first = 0, end = 0; first < task.cases.size(); first = end) {
    double used = widthOf(end++);
    while (end < task.cases.size() && (used += widthOf(end) + ui.em * 0.3) <= column.width() - ui.em) ++end;
    column.add(ui.em * 1.5, 0.25, [&ui, &task, style, widthOf, first, end](Rect row) {
      for (std::size_t number = first; number < end; ++number) {
        const Rect chip = row.cutLeft(widthOf(number), ui.em * 0.3);
        const Color tone = caseColor(ui, number);
        ui.canvas.fill(chip, ui.palette.card.mixed(tone, 0.16), ui.em * 0.35);
        if (tone == ui.palette.bad) ui.canvas.stroke(chip, tone, 2, ui.em * 0.35);
        label(ui, chip, argumentsOf(task, number), style);
      }
    });
  }
}

void showSolution(Workspace& work) {
  if (!openExercise(work)) return;
  const LessonState& run = *work.course.lesson;
  changeProgress(work, [&](Progress& progress) { progress.noteAnswerSeen(run.lesson, run.position); });
  work.open(codeDialog("Solution"_t, "This is one way to fill the gaps."_t,
                       inLanguage(join(openExercise(work)->code.solvedParts, "  …\n"), run.lesson, work.language())));
}

void askToShowSolution(Workspace& work) {
  const LessonState& run = *work.course.lesson;
  const Progress& progress = work.course.progress;
  if (progress.isDone(run.lesson, run.position) || progress.triesAt(run.lesson, run.position).sawAnswer)
    return showSolution(work);
  work.open(
      confirmDialog("Show the solution?"_t, "The result sheet will say that you saw it."_t, "Show it"_t, showSolution));
}

void drawExerciseButtons(Ui& ui, LessonState& run, Rect row) {
  const ExerciseTask& task = *run.step().exercise();
  ExerciseAttempt& attempt = run.attempt.exercise;
  const auto pressed = [&](const std::string& id, const Phrase& text, bool isAtRight, Emphasis emphasis) {
    const double width = buttonWidth(ui, text);
    return button(ui, id, isAtRight ? row.cutRight(width, ui.em * 0.3) : row.cutLeft(width, ui.em * 0.3), text,
                  emphasis);
  };
  if (pressed("lesson.check", "Check"_t, true, run.awaitsAnswer() ? Emphasis::primary : Emphasis::normal))
    checkExerciseHere(ui.work);
  if (attempt.hintsShown < task.hints.size() && !ui.work.course.progress.isDone(run.lesson, run.position)) {
    if (pressed("exercise.hint", "Hint"_t, true, Emphasis::normal)) {
      ++attempt.hintsShown;
      run.attempt.framesToScroll = kFramesToScroll;
    }
  } else if (!task.code.solvedParts.empty()) {
    if (pressed("exercise.solution", "Solution"_t, true, Emphasis::normal)) askToShowSolution(ui.work);
  }
  if (attempt.startsIn || !pressed("exercise.restart", "Start again"_t, false, Emphasis::quiet)) return;
  ui.work.open(confirmDialog("Start this exercise again?"_t, "The starting code takes the place of yours."_t,
                             "Start again"_t, restartExercise));
}

}  // namespace

void addExercise(Ui& ui, LessonState& run, Column& column) {
  const ExerciseTask& task = *run.step().exercise();
  const ExerciseAttempt& attempt = run.attempt.exercise;
  if (const std::string budget = budgetText(ui, task); !budget.empty())
    column.addNote("exercise.budget", ui.palette.accent, "To pass"_t, budget);
  if (!task.cases.front().empty() || task.cases.size() > 1) addCases(ui, task, column);
  for (std::size_t i = 0; i < attempt.hintsShown && run.awaitsAnswer(); ++i) {
    column.addNote("exercise.hint." + std::to_string(i), ui.palette.warning,
                   "Hint {0} of {1}"_t(i + 1, task.hints.size()), task.hints[i].in(ui.language));
  }
  if (!ui.work.page) {
    column.add(ui.em * 1.9, 0.6, [&ui, &task](Rect row) {
      if (button(ui, "exercise.edit", row, "Edit {0}"_t(excerpt(task.name, 30)), Emphasis::outlined))
        ui.work.messages.wantsToEdit = true;
    });
  }
  column.add(ui.em * 1.9, 0.6, [&ui, &run](Rect row) { drawExerciseButtons(ui, run, row); });
}

Banner uncheckedExerciseBanner(const Ui& ui) {
  return {
      ui.palette.accent, "Your turn"_t,
      ui.work.page
          ? "Write your code in the editor. Check compiles and runs it in your browser, and shows its launch here."_t
          : "Edit opens the file in your editor. Check compiles and runs it in a sandbox, and again at each save."_t};
}

void drawUncheckedExercise(Ui& ui, Rect area) {
  if (ui.work.page) return;
  const LessonState& run = *ui.work.course.lesson;
  const SourceFile source{pathFromUtf8(run.step().exercise()->name), run.attempt.exercise.text};
  Rect body = ui.widgetRects["panel.exercise"] = card(ui, area);
  label(ui, body.cutTop(ui.em * 1.85, ui.em * 0.2), source.name(), ui.heading());
  const auto rows = [&](Count first, Count end) {
    CodeSheet sheet;
    for (const CodeLine& line : sourceListing(source, static_cast<int>(first) + 1, static_cast<int>(end)))
      sheet.emplace_back(codeRow(ui.palette, line)).isCurrent = line.text.find("TODO") != std::string::npos;
    return sheet;
  };
  drawCodeList(ui, "exercise-source", body, {std::ssize(source.lines()), rows, source.name()});
}

}  // namespace gridlens
