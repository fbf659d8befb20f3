#include "app/base/text.h"
#include "app/ui/course/cards.h"
#include "app/ui/shell/commands.h"
#include "app/ui/toolkit/column.h"
#include "app/view/lesson_comments.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

bool drawCause(Ui& ui, const PuzzleState& run, std::size_t number, Rect rect) {
  const PossibleCause& cause = run.puzzle.causes[number];
  const bool found = run.solved && number == run.puzzle.answer;
  const bool open = !run.solved && !run.ruledOut.contains(number);
  const bool pressed = drawOption(ui, "cause." + std::to_string(number), rect, open, found);
  const Palette& palette = ui.palette;
  const double opacity = open || found ? 1 : 0.4;
  Rect inside = rect.inset(ui.em * 0.7, ui.em * 0.35);
  label(ui, inside.cutTop(inside.h * 0.54), cause.name, {Font::text, ui.em * 0.95, palette.text.faded(opacity)});
  const TextStyle code{Font::code, ui.em * 0.82, palette.muted.faded(opacity)};
  const std::string line = withTranslatedComment(replaceAll(cause.code, "no guard", ui.say("no guard"_t)),
                                                 cause.scene.codeFile(), ui.language);
  ui.canvas.text(inside.leftMiddle(), line, shrunkToFit(ui.canvas, line, code, inside.w));
  return pressed;
}

// A class shares a puzzle by its number.
std::optional<std::uint32_t> drawNumber(Ui& ui, PuzzleState& run, Rect row) {
  leadingLabel(ui, row, "Puzzle"_t, ui.aside(), ui.em * 0.5);
  const bool entered = textBox(ui, "puzzle.number", row.cutLeft(ui.em * 5), run.typedNumber);
  tooltip(ui, "Type a number to get the same puzzle as someone else."_t);
  label(ui, row, "{0} solved at first try"_t(ui.work.course.progress.puzzlesSolvedAtFirstTry()),
        ui.aside().aligned(Align::right));
  if (!entered) return std::nullopt;
  const Count number = parseInteger(narrowed(run.typedNumber)).value_or(-1);
  if (number >= 0 && number <= UINT32_MAX) return static_cast<std::uint32_t>(number);
  ui.work.notify("\"{0}\" is not a whole number from {1} to {2}."_t(excerpt(run.typedNumber, 20), 0, UINT32_MAX));
  run.typedNumber = std::to_string(run.puzzle.seed);
  return std::nullopt;
}

}  // namespace

void drawPuzzleCard(Ui& ui, PuzzleState& run, Rect area) {
  const bool inBlock = run.puzzle.isInBlock();
  const bool leaves = drawCourseHeader(ui, area, inBlock ? "Find the bug in a block"_t : "Find the bug"_t);
  const std::optional<std::uint32_t> wanted = drawNumber(ui, run, area.cutTop(ui.em * 1.7, ui.em * 0.7));
  area.cutBottom(ui.em * 0.35);
  const Rect footer = area.cutBottom(ui.em * 2.1, ui.em * 0.5);

  Column column(ui, area);
  column.addText(ui.say(inBlock ? run.puzzle.purpose.then(
                                      "One line is wrong. Read the report and step through the block: which is it?"_t)
                                : "This program has one fault. Read the map and the output: which is it?"_t),
                 ui.body(), 0);
  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < run.puzzle.causes.size(); ++i) {
    column.add(ui.em * 3.3, i == 0 ? 0.7 : 0.35, [&, i](Rect rect) {
      if (drawCause(ui, run, i, rect)) chosen = i;
    });
  }
  if (run.solved) {
    column.addNote("puzzle.right", ui.palette.good, "Right"_t, ui.say("The fault is marked in the code."_t));
  } else if (!run.hint.empty()) {
    column.addNote("puzzle.hint", ui.palette.warning, "Not that one"_t, ui.say(run.hint));
  }
  column.draw("puzzle", false);

  if (chosen) chooseCause(ui.work, run, *chosen);
  commandButton(ui, inBlock ? "block-puzzle" : "puzzle", footer, "Another puzzle"_t,
                run.solved ? Emphasis::primary : Emphasis::normal);
  if (wanted) ui.work.attempt([&] { openPuzzle(ui.work, wanted); });
  if (leaves) leaveCourse(ui.work);
}

}  // namespace gridlens
