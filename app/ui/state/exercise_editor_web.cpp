#include "app/ui/state/exercise_editor.h"

#include <nlohmann/json.hpp>

#include "app/ui/toolkit/browser.h"

namespace gridlens {

Path exerciseFile(const LessonState& run) { return Path(kEditorsFolder) / run.step().exercise()->name; }

void openInExerciseEditor(const LessonState& run) {
  const nlohmann::json file{{"name", run.step().exercise()->name}, {"text", run.attempt.exercise.text}};
  browserTellEditor("exercise", file.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
}

void closeExerciseEditor() { browserTellEditor("leaveExercise", ""); }

std::optional<std::string> exerciseSavedAfter(const LessonState& /*run*/, Count /*time*/) { return std::nullopt; }

// The editor may still be loading, and it calls checkExerciseNow once its file is in place.
void askToCheckExercise(Workspace& /*work*/) { browserTellEditor("run", ""); }

}  // namespace gridlens
