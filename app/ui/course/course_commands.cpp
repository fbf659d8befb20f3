#include "app/course/lesson_file.h"
#include "app/ui/course/cards.h"
#include "app/ui/course/course.h"
#include "app/ui/course/documents.h"
#include "app/ui/course/progress_actions.h"
#include "app/ui/shell/dialogs.h"

namespace gridlens {
namespace {

using Work = Workspace&;

void nextStep(Work work) {
  std::optional<LessonState>& run = work.course.lesson;
  if (!run) return;
  // In front of a class, the clicker first gives the answer.
  if (work.layout.presenting && work.layout.concealed) return showAnswer(work, *run);
  goForward(work, *run);
}

bool hasNextStep(Work work) {
  const std::optional<LessonState>& run = work.course.lesson;
  if (!run) return false;
  return run->position + 1 < run->lesson.steps.size() || lessonAfter(run->lesson) ||
         (work.layout.presenting && work.layout.concealed);
}

bool hasPreviousStep(Work work) {
  const std::optional<LessonState>& run = work.course.lesson;
  return run && run->position > 0;
}

void previousStep(Work work) {
  std::optional<LessonState>& run = work.course.lesson;
  if (run && run->position > 0) enterStep(work, *run, run->position - 1);
}

void chooseLessonFile(Work work) {
  askToOpen(work, "Open a lesson"_t, {".toml"}, [](Work opening, const Path& path) {
    if (!askForMissingImage(opening, path)) openLesson(opening, loadLesson(path));
  });
}

}  // namespace

std::vector<WindowCommand> courseCommands() {
  constexpr Menu kMenu = Menu::lessons;
  std::vector<WindowCommand> list{
      {"course", kMenu, "All lessons…"_t, {ImGuiKey_K}, [](Work work) { work.open(courseDialog()); }},
      {"next-step", kMenu, "Next step"_t, {ImGuiKey_PageDown}, nextStep, hasNextStep},
      {"previous-step", kMenu, "Previous step"_t, {ImGuiKey_PageUp}, previousStep, hasPreviousStep},
      {"leave-lesson",
       kMenu,
       "Back to all views and controls"_t,
       {ImGuiMod_Ctrl | ImGuiKey_W},
       leaveCourse,
       [](Work work) { return work.course.ownHistory.has_value(); }},
      {"puzzle", kMenu, "Find the bug"_t, {ImGuiKey_B}, [](Work work) { openPuzzle(work); }},
      {"block-puzzle", kMenu, "Find the bug in a block"_t, {ImGuiMod_Shift | ImGuiKey_B}, openRandomBlockPuzzle},
      {"sizes",
       kMenu,
       "Try other sizes"_t,
       {ImGuiKey_Z},
       [](Work work) {
         work.layout.mainTab = "sizes";
         work.document.compared = nullptr;
       },
       [](Work work) { return work.layout.showsView("sizes"); }},
      {"open-lesson", kMenu, "Open a lesson file…"_t, {ImGuiMod_Ctrl | ImGuiKey_L}, chooseLessonFile},
      {"add-scene",
       kMenu,
       "Add this scene to my lesson…"_t,
       {ImGuiKey_A},
       [](Work work) { work.open(addSceneDialog(work)); }},
      {"result-sheet",
       kMenu,
       "Save the result sheet…"_t,
       {ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_R},
       [](Work work) { afterLaunch(work, askForResultSheet); }},
      {"save-progress", kMenu, "Save my progress to a file…"_t, {}, askToSaveProgress},
      {"read-progress", kMenu, "Read progress from a file…"_t, {}, askToReadProgress},
      {"start-afresh", kMenu, "Start afresh…"_t, {}, askToStartAfresh}};
  for (WindowCommand& entry : list)
    entry.startsGroup = entry.id == "puzzle" || entry.id == "open-lesson" || entry.id == "result-sheet";
  return list;
}

}  // namespace gridlens
