#pragma once

// Where a student writes an exercise: in the page's editor, or on the desktop in a file that their own editor opens.

#include "app/ui/state/course_state.h"

namespace gridlens {

// Puts the attempt's text there. Throws BadInput.
void openInExerciseEditor(const LessonState& run);
void closeExerciseEditor();
// The file that is compiled. Its folder holds nothing else.
Path exerciseFile(const LessonState& run);
// What the student has saved there after this time, in milliseconds since 1970. The page's editor tells of each key.
std::optional<std::string> exerciseSavedAfter(const LessonState& run, Count time);
// For the buttons that say so.
void askToCheckExercise(Workspace& work);

}  // namespace gridlens
