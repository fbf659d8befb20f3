#include "app/base/text.h"
#include "app/ui/commands.h"
#include "app/ui/course/column.h"
#include "app/ui/course/parts.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

bool drawSuspect(Ui& ui, const PuzzleRun& run, std::size_t number, Rect rect) {
  const Suspect& suspect = run.puzzle.suspects[number];
  const bool found = run.solved && number == run.puzzle.culprit;
  const bool open = !run.solved && !run.ruledOut.contains(number);
  const Touch touch = touchArea(ui, "suspect." + std::to_string(number), rect, open);
  const Palette& palette = ui.palette;
  ui.canvas.fill(rect,
                 found           ? palette.card.mixed(palette.good, 0.14)
                 : touch.hovered ? palette.fieldHover
                                 : palette.field,
                 ui.em * 0.45);
  if (found) ui.canvas.stroke(rect.inset(1), palette.good, 2, ui.em * 0.45);
  const double opacity = open || found ? 1 : 0.4;
  Rect inside = rect.inset(ui.em * 0.7, ui.em * 0.35);
  label(ui, inside.cutTop(inside.h * 0.54), suspect.name, {Font::text, ui.em * 0.95, palette.text.faded(opacity)});
  const TextStyle code{Font::code, ui.em * 0.82, palette.muted.faded(opacity)};
  ui.canvas.text(inside.leftMiddle(), suspect.code, shrunkToFit(ui.canvas, suspect.code, code, inside.w));
  return touch.pressed;
}

// A class shares a puzzle by its number.
std::optional<std::uint32_t> drawNumber(Ui& ui, PuzzleRun& run, Rect row) {
  const Phrase name = "Puzzle"_t;
  label(ui, row.cutLeft(ui.canvas.widthOf(ui.say(name), ui.aside()) + 1, ui.em * 0.5), name, ui.aside());
  const bool entered = textBox(ui, "puzzle.number", row.cutLeft(ui.em * 5), run.typedNumber);
  tooltip(ui, "Type a number to get the same puzzle as someone else."_t);
  label(ui, row, "{0} solved at first try"_t(classroomOf(ui.work).progress.puzzlesSolved),
        ui.aside().aligned(Align::right));
  if (!entered) return std::nullopt;
  const Count number = parseInteger(narrowed(run.typedNumber)).value_or(-1);
  if (number >= 0 && number <= UINT32_MAX) return static_cast<std::uint32_t>(number);
  ui.work.notify("\"{0}\" is not a whole number from {1} to {2}."_t(excerpt(run.typedNumber, 20), 0, UINT32_MAX));
  run.typedNumber = std::to_string(run.puzzle.seed);
  return std::nullopt;
}

}  // namespace

void drawPuzzleCard(Ui& ui, PuzzleRun& run, Rect area) {
  const bool leaves = drawCourseHeader(ui, area, "Find the bug"_t);
  const std::optional<std::uint32_t> wanted = drawNumber(ui, run, area.cutTop(ui.em * 1.7, ui.em * 0.7));
  area.cutBottom(ui.em * 0.35);
  const Rect footer = area.cutBottom(ui.em * 2.1, ui.em * 0.5);

  Column column(ui, area);
  column.addText(ui.say("This program has one fault. Read the map and the output: which is it?"_t), ui.body(), 0);
  std::optional<std::size_t> accused;
  for (std::size_t i = 0; i < run.puzzle.suspects.size(); ++i) {
    column.add(ui.em * 3.3, i == 0 ? 0.7 : 0.35, [&, i](Rect rect) {
      if (drawSuspect(ui, run, i, rect)) accused = i;
    });
  }
  if (run.solved) {
    column.addNote("puzzle.right", ui.palette.good, "Right"_t, ui.say("The fault is marked in the code."_t));
  } else if (!run.hint.empty()) {
    column.addNote("puzzle.hint", ui.palette.warning, "Not that one"_t, ui.say(run.hint));
  }
  column.draw("puzzle", false);

  if (accused) accuse(ui.work, run, *accused);
  commandButton(ui, "puzzle", footer, "Another puzzle"_t, run.solved ? Emphasis::primary : Emphasis::normal);
  if (wanted) openPuzzle(ui.work, wanted);
  if (leaves) leaveCourse(ui.work);
}

}  // namespace gridlens
