#pragma once

// A student at an exercise in code.

#include "app/ui/state/course_state.h"

namespace gridlens {

// That of the open step, or null.
const ExerciseTask* openExercise(const Workspace& work);
// Until then it has no launch to show.
bool exerciseAwaitsCheck(const Workspace& work);
// Once in each frame: keeps the editor in step with the course, and takes in a verdict.
void updateExercise(Workspace& work);

// The rest do nothing unless an exercise is open.

// Takes in what an outside editor has saved.
void followExerciseFile(Workspace& work);
void keepExerciseText(Workspace& work, const std::string& text);
void restartExercise(Workspace& work);
// The only way for an exercise's code to run.
void checkExerciseNow(Workspace& work);

}  // namespace gridlens
