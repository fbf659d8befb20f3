#include "app/ui/course/progress_actions.h"

#include "app/base/files.h"
#include "app/base/text.h"
#include "app/course/result_sheet.h"
#include "app/ui/shell/dialogs.h"

namespace gridlens {
namespace {

void askWhereToSaveSheet(Workspace& work) {
  const std::optional<LessonState>& run = work.course.lesson;
  const std::optional<Lesson> lecturers = run && !run->lesson.file.empty() ? std::optional(run->lesson) : std::nullopt;
  const auto save = [lecturers](Workspace& saving, const Path& path) {
    const Progress& progress = saving.course.progress;
    if (!lecturers) return writeFile(path, courseSheet(progress, saving.language()));
    refuseToReplace(path, {lecturers->file});
    writeFile(path, resultSheet(*lecturers, progress, saving.language()));
  };
  askToSave(work, "Save the result sheet"_t, (lecturers ? lecturers->id : "gridlens") + "-results.csv", save);
}

}  // namespace

void askForResultSheet(Workspace& work) {
  const auto takeName = [](Workspace& naming, const std::string& typed) {
    if (trim(typed).empty()) throw BadInput("Type your name."_t);
    changeProgress(naming, [&](Progress& progress) { progress.name.set(excerpt(trim(typed), 200)); });
    askWhereToSaveSheet(naming);
  };
  work.open(entryDialog(
      "Your name"_t,
      "It goes on the result sheet, with today's date. Add your student number if your lecturer asks for it."_t,
      work.course.progress.name.text, takeName));
}

void askToSaveProgress(Workspace& work) {
  askToSave(work, "Save my progress"_t, "gridlens-progress.json",
            [](Workspace& saving, const Path& path) { saveProgress(saving.course.progress, path); });
}

void askToReadProgress(Workspace& work) {
  askToOpen(work, "Read progress"_t, {".json"}, [](Workspace& reading, const Path& path) {
    const Progress saved = readSavedProgress(path);
    changeProgress(reading, [&](Progress& progress) { progress.add(saved); });
    if (std::optional<LessonState>& run = reading.course.lesson) enterStep(reading, *run, run->position);
    reading.notify("The file's progress was added to yours."_t);
  });
}

void askToStartAfresh(Workspace& work) {
  const auto start = [](Workspace& starting) {
    leaveCourse(starting);
    changeProgress(starting, &Progress::startAfresh);
  };
  work.open(confirmDialog(
      "Start afresh?"_t,
      "This forgets your name, and your answers, tries and code in all lessons and puzzles. To keep them, first save your progress to a file."_t,
      "Start afresh"_t, start));
}

}  // namespace gridlens
