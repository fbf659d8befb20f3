#include "app/ui/state/exercise_editor.h"

#include <fmt/format.h>

#include "app/base/files.h"
#include "app/ui/state/exercise_run.h"

namespace gridlens {

Path exerciseFile(const LessonState& run) {
  // Two lecturers' files may have one name.
  const Path& own = run.lesson.file;
  const std::string tag = own.empty() ? "" : fmt::format("-{:04x}", std::hash<std::string>()(utf8(own)) & 0xffff);
  return configFolder() / "exercises" / pathFromUtf8(fmt::format("{}{}-{}", run.lesson.id, tag, run.position + 1)) /
         pathFromUtf8(run.step().exercise()->name);
}

void openInExerciseEditor(const LessonState& run) {
  const Path file = exerciseFile(run);
  std::error_code reportedByWriteFile;
  if (exists(file, reportedByWriteFile) && readTextFile(file) == run.attempt.exercise.text) return;
  create_directories(file.parent_path(), reportedByWriteFile);
  writeFile(file, run.attempt.exercise.text);
}

void closeExerciseEditor() {}

std::optional<std::string> exerciseSavedAfter(const LessonState& run, Count time) {
  using namespace std::chrono;
  const Path file = exerciseFile(run);
  std::error_code missing;
  const auto saved = last_write_time(file, missing);
  if (missing || ceil<milliseconds>(file_clock::to_sys(saved).time_since_epoch()).count() < time) return std::nullopt;
  return readTextFile(file);
}

void askToCheckExercise(Workspace& work) { checkExerciseNow(work); }

}  // namespace gridlens
