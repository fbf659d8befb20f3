#include <imgui_internal.h>

#include "app/course/lesson_file.h"
#include "app/ui/bars.h"
#include "app/ui/course/cards.h"
#include "app/ui/course/course.h"
#include "app/view/text_layout.h"

namespace gridlens {
namespace {

// A clicker must work while an answer box has the keyboard, and must not move ImGui's focus.
void takePageKeys(Workspace& work) {
  for (const char* id : {"previous-step", "next-step"}) {
    const WindowCommand& entry = command(id);
    const auto key = static_cast<ImGuiKey>(entry.keys.front());
    if (!work.dialogs.empty()) return;
    ImGui::SetKeyOwner(key, ImGui::GetID("shortcuts"));
    if (!ImGui::GetIO().WantTextInput || !ImGui::IsKeyPressed(key, false) || !entry.isEnabled(work)) continue;
    ImGui::ClearActiveID();
    ImGui::SetNavCursorVisible(false);  // gives the arrow keys back to the map
    entry.run(work);
  }
}

Rect tintedBar(Ui& ui, Rect area, Color tone) {
  ui.canvas.fill(area, ui.palette.card.mixed(tone, 0.09), ui.em * 0.6);
  ui.canvas.stroke(area.inset(0.5), ui.palette.card.mixed(tone, 0.4), 1, ui.em * 0.6);
  return area.inset(ui.em, 0);
}

bool barButton(Ui& ui, const std::string& id, Rect& bar, const Phrase& text, Emphasis emphasis) {
  const Rect room = bar.cutRight(buttonWidth(ui, text), ui.em * 0.5);
  return button(ui, id, Rect::around(room.centre(), {room.w, ui.em * 1.8}), text, emphasis);
}

void drawOffer(Ui& ui, Rect area) {
  Rect bar = tintedBar(ui, area, ui.palette.accent);
  if (barButton(ui, "offer.decline", bar, "Not now"_t, Emphasis::quiet)) {
    dismissOffer(ui.work);
    ui.work.notify("The course is in the Lessons menu."_t);
  }
  if (barButton(ui, "offer.accept", bar, "Start the course"_t, Emphasis::primary)) {
    openLesson(ui.work, builtInLessons().front());
  }
  const std::string text = ui.say("New to CUDA? Go from one thread to a correct 2D kernel in about an hour."_t);
  ui.canvas.text(bar.leftMiddle(), text, shrunkToFit(ui.canvas, text, ui.body(), bar.w));
}

void drawLines(Ui& ui, Rect bar, Color tone, const Phrase& title, const Phrase& detail, const TextStyle& style) {
  bar = Rect::around(bar.centre(), {bar.w, ui.em * 3});
  const auto line = [&](Rect rect, const Phrase& text, const TextStyle& wanted) {
    ui.canvas.text(rect.leftMiddle(), ui.say(text), shrunkToFit(ui.canvas, ui.say(text), wanted, rect.w));
  };
  line(bar.cutTop(ui.em * 1.6), title, {Font::bold, ui.em * 1.17, tone});
  line(bar, detail, style);
}

// What went wrong but not why, which is for the student to find.
void drawSymptoms(Ui& ui, const LaunchResult& result, Rect area) {
  const std::vector<Finding>& findings = result.analysis.findings;
  const Color tone = findings.empty() ? ui.palette.good : result.analysis.clean() ? ui.palette.warning : ui.palette.bad;
  const std::string mismatch = mismatchLine(result.trace, result.analysis);
  drawLines(ui, tintedBar(ui, area, tone), tone,
            findings.empty() ? "Every pixel is written exactly once"_t : findings.front().what,
            headline(result.trace, result.analysis) + (mismatch.empty() ? "" : " · " + mismatch), ui.code());
}

Phrase givens(const Scene& scene) {
  return "Image {0}, blocks of {1}."_t(sizeText(scene.width, scene.height), sizeText(scene.block));
}

void drawHiddenAnswer(Ui& ui, LessonState& run, Rect area) {
  Rect bar = tintedBar(ui, area, ui.palette.accent);
  if (barButton(ui, "lesson.show", bar, "Show the answer"_t, Emphasis::outlined)) showAnswer(ui.work, run);
  drawLines(ui, bar, ui.palette.accent, "Your turn"_t,
            givens(ui.work.scene()).then("The outcome is hidden until you answer."_t), ui.body());
}

}  // namespace

bool drawCourseSidebar(Ui& ui, Rect& area, double gap) {
  CourseState& course = ui.work.course;
  if (course.lesson) takePageKeys(ui.work);
  if (!course.lesson && !course.puzzle) return false;
  const Rect inside = card(ui, area.cutLeft(std::clamp(area.w * 0.29, ui.em * 21, ui.em * 27), gap));
  if (course.lesson) {
    drawLessonCard(ui, *course.lesson, inside);
  } else if (course.puzzle) {
    drawPuzzleCard(ui, *course.puzzle, inside);
  }
  return true;
}

bool drawCourseBanner(Ui& ui, Rect& area, double gap) {
  Workspace& work = ui.work;
  CourseState& course = work.course;
  if (course.offersCourse && !work.presenting) drawOffer(ui, area.cutTop(ui.em * 2.6, gap));
  if (!work.result() || !work.launches.failure.empty()) return false;
  const auto place = [&] { return ui.widgetRects["banner"] = area.cutTop(verdictHeight(ui, area.w), gap); };
  if (course.puzzle && !course.puzzle->solved) {
    drawLines(ui, tintedBar(ui, place(), ui.palette.accent), ui.palette.accent, "Which fault made this picture?"_t,
              givens(work.scene()), ui.body());
    return true;
  }
  if (!course.lesson || (!work.concealed && (!course.lesson->awaitsAnswer() || work.playback.threadsRun))) return false;
  if (work.concealed) {
    drawHiddenAnswer(ui, *course.lesson, place());
  } else {
    drawSymptoms(ui, *work.result(), place());
  }
  return true;
}

}  // namespace gridlens
