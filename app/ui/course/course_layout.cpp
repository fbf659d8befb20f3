#include "app/course/lesson_file.h"
#include "app/ui/course/cards.h"
#include "app/ui/course/course.h"
#include "app/ui/own_code/kernel_ui.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

bool barButton(Ui& ui, const std::string& id, Rect& bar, const Phrase& text, Emphasis emphasis) {
  const Rect room = bar.cutRight(buttonWidth(ui, text), ui.em * 0.5);
  return button(ui, id, Rect::around(room.centre(), {room.w, ui.em * 1.8}), text, emphasis);
}

// What went wrong but not why, which is for the student to find.
Banner symptomsBanner(const Ui& ui, const LaunchResult& result) {
  const std::vector<Finding>& findings = result.analysis.findings;
  const std::vector<Finding>& hints = result.analysis.hints;
  if (result.trace.kernel && (!findings.empty() || !hints.empty())) {
    const Finding& first = findings.empty() ? hints.front() : findings.front();
    return {
        first.isFault() ? ui.palette.bad : ui.palette.warning, first.what, first.where, {{"first-fault", "Show me"_t}}};
  }
  const Color tone = findings.empty() ? ui.palette.good : result.analysis.clean() ? ui.palette.warning : ui.palette.bad;
  const std::string mismatch = mismatchLine(result.trace, result.analysis);
  return {tone, findings.empty() ? cleanVerdict(result.trace, result.analysis) : findings.front().what,
          headline(result.trace, result.analysis) + (mismatch.empty() ? "" : " · " + mismatch)};
}

}  // namespace

void drawCourseCard(Ui& ui, Rect inside) {
  CourseState& course = ui.work.course;
  if (course.lesson) {
    drawLessonCard(ui, *course.lesson, inside);
  } else if (course.puzzle) {
    drawPuzzleCard(ui, *course.puzzle, inside);
  }
}

void drawCourseOffer(Ui& ui, Rect& area, double gap) {
  const Rect box = area.cutTop(ui.em * 2.6, gap);
  drawTintedBox(ui, box, ui.palette.accent);
  Rect bar = box.inset(ui.em, 0);
  drawOfferButtons(ui, bar);
  const std::string text = ui.say("New to CUDA? Go from one thread to a correct 2D kernel in about an hour."_t);
  const TextStyle style = shrunkToFit(ui.canvas, text, ui.body(), bar.w);
  const std::string brief = ui.say("New to CUDA?"_t);
  if (style.size > ui.em * 0.7) return ui.canvas.text(bar.leftMiddle(), text, style);
  ui.canvas.text(bar.leftMiddle(), brief, shrunkToFit(ui.canvas, brief, ui.body(), bar.w));
}

void drawOfferButtons(Ui& ui, Rect& bar) {
  if (barButton(ui, "offer.decline", bar, "Not now"_t, Emphasis::quiet)) {
    dismissOffer(ui.work);
    ui.work.notify("The course is in the Lessons menu."_t);
  }
  if (barButton(ui, "offer.accept", bar, "Start the course"_t, Emphasis::primary))
    openLesson(ui.work, builtInLessons().front());
}

std::optional<Banner> courseBanner(Ui& ui) {
  Workspace& work = ui.work;
  const Scene scene = sceneAsLaunched(work);
  const StoredRun* stored = shownRun(work);
  const Phrase givens = stored ? Phrase()
                        : !scene.isLesson()
                            ? "Grid {0}, blocks of {1}."_t(sizeText(launchedGrid(work)), sizeText(scene.block))
                            : "Image {0}, blocks of {1}."_t(sizeText(scene.shape()), sizeText(scene.block));
  if (work.course.puzzle && !work.course.puzzle->solved) {
    if (!work.course.puzzle->puzzle.isInBlock())
      return Banner{ui.palette.accent, "Which fault made this picture?"_t, givens};
    return Banner{ui.palette.accent,
                  "Which fault made this picture?"_t,
                  symptomsOf(work.result()->trace, work.result()->analysis),
                  {{"first-fault", "Show me"_t}}};
  }
  if (!work.course.lesson || work.course.lesson->step().exercise()) return std::nullopt;
  LessonState& lesson = *work.course.lesson;
  if (work.layout.concealed) {
    return Banner{ui.palette.accent,
                  "Your turn"_t,
                  givens.then("The outcome is hidden until you answer."_t),
                  {{"lesson.show", "Show the answer"_t, [&] { showAnswer(work, lesson); }}}};
  }
  if (stored) return storedRunBanner(ui, *stored);
  if (!lesson.awaitsAnswer() || work.selection.playback.threadsRun) return std::nullopt;
  return symptomsBanner(ui, *work.result());
}

}  // namespace gridlens
